// The report, end to end in each browser.
const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const { test } = require("node:test");
const { fileURLToPath, pathToFileURL } = require("node:url");
const { TERRARS, folderWith, inEachBrowser } = require("./support.cjs");

const HOSTILE = "<img src=x onerror=alert(1)>'";
const LONG = "the share of households whose water comes from a well or from a spring";

/** Runs terrars on a model, and gives the address of its report. */
function report(source, ...line) {
  const folder = folderWith({ "model.lua": source });
  spawnSync(TERRARS, [...line, "--seed", "1", "--out", "kept"], { cwd: folder });
  return pathToFileURL(`${folder}/kept/report.html`).href;
}

const RUN = report(
  `local field = CellularSpace{xdim = 2, instance = Cell{height = 0}}
  local tank = Cell{square = 0, third = 0}
  Timer{
    Event{action = function(event)
      tank.square, tank.third = event:getTime() ^ 2 * 100001, event:getTime() / 4
      field.cells[1].height = event:getTime()
    end},
    Event{action = Map{target = field, select = "height", min = 0, max = 50, slices = 40, title = "${HOSTILE}"}},
    Event{action = Chart{target = tank, label = {"${HOSTILE}", "${LONG}"}, title = "${LONG}", xLabel = "Day", yLabel = "${LONG}"}},
    Event{action = Chart{target = tank, select = "third", xAxis = "square"}},
    Event{action = VisualTable{target = tank}},
  }:run(10)`,
  "run",
  "model.lua",
);

const MODULES = report("", "run", "caribou", "--set", "finalTime=2");

const STUDY = `M = Model{rate = 1, finalTime = 3, init = function() end,
  source = Choice{"${LONG}", "a river", "rain that is gathered from the roof"},
  execute = function(m) assert(m.rate ~= 2, "${HOSTILE} ${LONG}") m.total = 1e5 * m.rate + #m.source + math.random() end}`;
const SOURCES = `source=${LONG},a river,rain that is gathered from the roof`;
const SWEEP = report(
  STUDY,
  ..."sweep model.lua --vary rate=1:9 --replicates 2 --record total --every 1 --vary".split(" "),
  SOURCES,
);
const CALIBRATION = report(
  STUDY,
  ..."calibrate model.lua --vary rate=1:4:1 --maximize total --replicates 1".split(" "),
);

const textOf = (page, selector) => page.$eval(selector, (element) => element.innerText);

/** Each text on the page that is too small, leaves its card, or lies on another in a picture. */
function unreadable() {
  const problems = [];
  for (const card of document.querySelectorAll("figure, section")) {
    const texts = [...card.querySelectorAll("text, li, p, figcaption, dt, dd, td")].filter(
      (text) => text.getBoundingClientRect().width > 0,
    );
    const edge = card.getBoundingClientRect();
    for (const text of texts) {
      const box = text.getBoundingClientRect();
      const size = parseFloat(getComputedStyle(text).fontSize) * (text.getScreenCTM?.().d ?? 1);
      const touches = (other) => {
        const { left, right, top, bottom } = other.getBoundingClientRect();
        return left < box.right && box.left < right && top + 3 < box.bottom && box.top + 3 < bottom;
      };
      if (size < 11) problems.push(`small: ${text.textContent}`);
      if (box.left < edge.left || (box.right > edge.right && !text.closest(".diagram, table")))
        problems.push(`cut: ${text.textContent}`);
      if (text.matches("text") && texts.some((other) => other !== text && touches(other)))
        problems.push(`covered: ${text.textContent}`);
    }
  }
  if (document.documentElement.scrollWidth > innerWidth) problems.push("the page scrolls sideways");
  return problems;
}

inEachBrowser((open) => {
  test("a map plays, and text stays text", async (context) => {
    const page = await open(context, RUN);
    assert.equal(await textOf(page, ".moment"), "time 10");
    await page.focus("input");
    await page.keyboard.press("Home");
    assert.equal(await textOf(page, ".moment"), "time 0");
    await page.click("button");
    await page.waitForFunction(() => document.querySelector(".moment").innerText === "time 10");
    assert.equal(await page.$("img"), null);
  });

  test("after Back, the slider and the map agree", async (context) => {
    const page = await open(context, RUN);
    await page.focus("input");
    await page.keyboard.press("Home");
    // With this listener a browser loads the page anew, as it does once it has dropped it from memory.
    await page.evaluate(() => addEventListener("unload", () => {}));
    await page.goto(MODULES);
    await page.goBack();
    // A browser puts back the state of a form a little after the page has loaded.
    await new Promise((done) => setTimeout(done, 300));
    const [slider, shown] = await page.evaluate(() => [
      document.querySelector("input").value,
      document.querySelector(".frame[display=inline]").textContent,
    ]);
    assert.equal(shown, `time ${slider}`);
  });

  for (const width of [1280, 400]) {
    test(`a chart gives its numbers to a pointer at ${width} pixels`, async (context) => {
      const page = await open(context, RUN, width);
      const plot = await page.$(".plot");
      await plot.scrollIntoView();
      const box = await plot.boundingBox();
      await page.mouse.move(box.x + 0.71 * box.width, box.y + 20);
      assert.equal(await textOf(page, ".reading"), `Day: 7\n${HOSTILE}: 4900049\n${LONG}: 1.75`);
      await page.mouse.move(1, 1);
      assert.equal(await page.$(".reading"), null);
    });

    test(`all text can be read at ${width} pixels`, async (context) => {
      for (const url of [RUN, MODULES, SWEEP, CALIBRATION]) {
        assert.deepEqual(await (await open(context, url, width)).evaluate(unreadable), []);
      }
    });
  }

  test("the keys go through a chart in the order of time", async (context) => {
    const page = await open(context, RUN);
    await page.focus("figure:nth-of-type(3)");
    for (const key of ["Home", "ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
    assert.equal(await textOf(page, ".reading"), "Time: 2, Square: 400004\nThird: 0.5");
  });

  test("a chart links to its numbers", async (context) => {
    const page = await open(context, RUN);
    const link = await page.$eval("figure:nth-of-type(2) a", (link) => link.href);
    assert.match(fs.readFileSync(fileURLToPath(link), "utf8"), /^time,square,third\n0,0,0\n1,100001,0.25\n/);
  });
});
