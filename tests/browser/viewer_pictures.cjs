// The viewer's pictures: following, pointing and zooming, by pointer and by keys.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { inEachBrowser } = require("./support.cjs");
const { viewerWith } = require("./viewing.cjs");

const MARKUP = "<img src=x onerror=alert(1)>";

/** In each step a cell grows by a third of `1 + x`. */
const FIELD = `Grow = Model{
  cover = Choice{"${MARKUP}", "grass"}, finalTime = 5,
  init = function(model)
    model.field = CellularSpace{xdim = 2, instance = Cell{height = 0, cover = model.cover}}
    Map{target = model.field, select = "height", min = 0, max = 5, title = "${MARKUP}"}
    model.chart = Chart{target = model.field, select = "height", xLabel = "Time (days)"}
  end,
  execute = function(model)
    forEachCell(model.field, function(cell) cell.height = cell.height + (1 + cell.x) / 3 end)
    model.chart:update()
    print("${MARKUP}")
  end,
}`;

/** One ant walks east along the bottom row, and dies at time 3. */
const ANT = `local field = CellularSpace{xdim = 4}
local ants = Society{quantity = 1, instance = Agent{load = 7, execute = function(ant, event)
  local x = ant:getCell().x
  if x == 2 then ant:die() else ant:move(field:get(x + 1, 0)) end
end}}
Environment{field, ants}:createPlacement{strategy = "void"}
ants.agents[1]:enter(field:get(0, 0))
Map{target = ants, label = "ant"}
Timer{Event{action = ants}}:run(5)`;

const FLOOD = `local depth = Raster{xdim = 2, value = 1}
Map{target = function() return depth end, min = 0, max = 10}
Timer{Event{action = function() depth = depth * 3 end}}:run(5)`;

const near = (found, wanted) =>
  assert.ok(
    found.every((each, axis) => Math.abs(each - wanted[axis]) < 2),
    `${found} is not ${wanted}`,
  );

inEachBrowser((open) => {
  const view = viewerWith(open);

  test("a followed agent is marked, and its card says that it has died", async (context) => {
    const { page, shows, press, clickMap, pointIn } = await view(context, ANT);
    await clickMap(1 / 8, 7 / 8);
    await shows("#cards", "load\t7");
    await press("step");
    await shows("#time", "time 1");
    near(await pointIn(".mark", 0.5, 0.5), await pointIn(".ground", 3 / 8, 7 / 8));
    await press("play");
    await shows("#time", "time 5, ended");
    await shows("#cards", "Agent 1 has died");
    assert.equal(await page.$(".mark"), null);
  });

  test("a followed cell of a Raster has its present value", async (context) => {
    const { shows, press, clickMap } = await view(context, FLOOD);
    await clickMap(0.25, 0.25);
    await shows("#cards", "value\t1");
    await press("play");
    await shows("#cards", "value\t243");
  });

  test("a click on the legend follows nothing", async (context) => {
    const { page, shows, press, text, pointIn } = await view(context, "flocking", {
      options: "--set birds=5000",
    });
    await page.mouse.click(...(await pointIn(".legend li", 0.5, 0.5)));
    await page.mouse.click(...(await pointIn(".ground", 1.01, 0.5)));
    await press("step");
    await shows("#time", "of 300");
    assert.doesNotMatch(await text("#cards"), /Agent/);
  });

  test("the pointer reads maps and charts, with numbers in full and text as text", async (context) => {
    const { page, shows, press, clickMap, pointIn } = await view(context, FIELD);
    await clickMap(0.75, 0.75);
    await press("step");
    await shows("#time", "day 1 of 5");
    await shows("#cards", `cover\t${MARKUP}\nheight\t${2 / 3}\nx\t1\ny\t0`);
    await shows("#output", MARKUP);
    await page.mouse.move(...(await pointIn(".ground", 0.25, 0.25)));
    await shows(".pointed", `Cell 0, 1: height = ${1 / 3}`);
    await page.keyboard.press("Enter");
    await shows(".pointed", `Cell 0, 1: height = ${2 / 3}`);
    await page.mouse.move(...(await pointIn(".plot", 0.99, 0.5)));
    await shows(".reading", ": 4");
    assert.equal(await page.$("img"), null);
  });

  test("the legend stays while a map is zoomed, and a button shows the whole again", async (context) => {
    const { page, box, until, pointIn, shows } = await view(context, FIELD);
    const [legend, { width }] = [await box(".legend"), await box(".ground")];
    const hasWidth = (wanted) =>
      Math.abs(document.querySelector(".ground").getBoundingClientRect().width - wanted) < 3;
    await page.mouse.move(...(await pointIn(".ground", 0.1, 0.1)));
    await page.mouse.wheel({ deltaY: -300 });
    await until("a map of twice the size", hasWidth, 2 * width);
    assert.deepEqual(await box(".legend"), legend);
    await page.mouse.click(...(await pointIn(".map", 0.7, 0.7)));
    await shows("#cards", "Cell 0, 1");
    await page.click('[aria-label="Whole map"]');
    await until("the whole map", hasWidth, width);
  });

  test("at 400 pixels keys work a map, and Play and the card stay in sight", async (context) => {
    const { page, box, shows, lacks, keys } = await view(context, FIELD, { width: 400 });
    await keys("figure", "ArrowLeft", "ArrowUp", "+", "Enter");
    await shows("#cards", "Cell 0, 1");
    await shows(".pointed", "Cell 0, 1: height = 0");
    for (const top of [0, 1e4]) {
      await page.evaluate((top) => scrollTo(0, top), top);
      for (const { top, bottom } of [await box("#play"), await box("#cards h2")])
        assert.ok(top >= 0 && bottom <= 800, `from ${top} to ${bottom}`);
    }
    assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 400);
    await keys("figure", "Escape");
    await lacks("body", "Stop following");
  });

  test("a queue plays at a speed that moves its chart", async (context) => {
    const { press, until, shows } = await view(context, "queue");
    await press("play");
    await until("minute 1000", () => document.getElementById("time").innerText.split(" ")[1] > 1000);
    await shows("#time", "minute");
    await shows("#rate", "000 steps a second");
  });
});
