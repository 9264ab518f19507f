// The viewer and the report, end to end in Chromium. TERRARS names the binary.
const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const fs = require("node:fs");
const http = require("node:http");
const os = require("node:os");
const path = require("node:path");
const { after, before, test } = require("node:test");
const puppeteer = require("puppeteer-core");

const TERRARS = path.resolve(process.env.TERRARS);
const HOSTILE = "<img src=x onerror=alert(1)>";
const MODEL = `Grow = Model{
  rate = 1, cover = Choice{"grass", "${HOSTILE}"}, finalTime = 5,
  init = function(model)
    model.field = CellularSpace{xdim = 2, instance = Cell{height = 0, cover = model.cover}}
    model.map = Map{target = model.field, select = "height", min = 0, max = 50, title = "${HOSTILE}"}
  end,
  execute = function(model)
    forEachCell(model.field, function(cell) cell.height = cell.height + model.rate * (1 + cell.x) end)
    model.map:update()
    print("${HOSTILE}", model.field:height())
  end,
}`;

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "viewer"));
const save = (source) => fs.writeFileSync(path.join(folder, "model.lua"), source);
let browser;

before(async () => {
  browser = await puppeteer.launch({
    executablePath: "/usr/bin/chromium",
    args: ["--no-sandbox"],
    defaultViewport: { width: 1300, height: 900 },
  });
});
after(async () => {
  await browser.close();
  fs.rmSync(folder, { recursive: true });
});

async function view(context) {
  save(MODEL);
  const child = spawn(TERRARS, ["run", "model.lua", "--view", "--seed", "3"], { cwd: folder });
  context.after(() => child.kill());
  let said = "";
  const url = await new Promise((found) =>
    child.stderr.on("data", (text) => {
      const match = (said += text).match(/(http\S+)\n/);
      if (match) found(match[1]);
    }),
  );
  const page = await browser.newPage();
  page.setDefaultTimeout(15000);
  await page.goto(url);
  const shows = (id, text) =>
    page.waitForFunction((id, text) => document.getElementById(id).innerText.includes(text), {}, id, text);
  await shows("time", "not started");
  return { url, page, shows };
}

test("it steps, follows a cell, plays to the end, and keeps text as text", async (context) => {
  const { page, shows } = await view(context);
  await page.click("#step");
  await shows("output", `${HOSTILE}\t6`);
  const box = await (await page.$(".ground")).boundingBox();
  await page.mouse.click(box.x + box.width * 0.75, box.y + box.height * 0.75);
  await shows("cards", "height\t2\nx\t1\ny\t0");
  await page.click("#play");
  await shows("time", "time 5, ended");
  await shows("cards", "height\t10");
  assert.equal(await page.$("img"), null);

  await page.hover("figure");
  await page.mouse.wheel({ deltaY: -300 });
  await page.waitForFunction(
    (width) => document.querySelector(".ground").getBoundingClientRect().width > 1.5 * width,
    {},
    box.width,
  );
});

test("the form resets the run, and a bad value can be put right", async (context) => {
  const { page, shows } = await view(context);
  await page.type("[name=rate]", "x");
  await page.click("#reset");
  await shows("problem", "rate");
  await page.locator("[name=rate]").fill("4");
  await page.click("#reset");
  await page.waitForFunction(() => !document.getElementById("problem").textContent);
  await page.click("#step");
  await shows("output", "\t24");
});

test("saving the file reloads it, and errors show their line", async (context) => {
  const { page, shows } = await view(context);
  save(MODEL.replace("Grow", "Wilt").replace("model.rate *", "model.rtae *"));
  await shows("title", "Wilt");
  await page.click("#step");
  await shows("problem", "model.lua:8");
});

test("it refuses a request without the token, or from another host or origin", async (context) => {
  const { url } = await view(context);
  const status = (address, headers) =>
    new Promise((done) => http.get(address, { headers }, (response) => done(response.resume().statusCode)));
  assert.equal(await status(url), 200);
  assert.equal(await status(new URL("/", url)), 403);
  assert.equal(await status(url, { Host: "example.org" }), 403);
  assert.equal(await status(url, { Origin: "http://example.org" }), 403);
  assert.equal(await status(`${url}model.lua`), 404);
});

test("the report plays a map", async () => {
  save(MODEL);
  execFileSync(TERRARS, ["run", "model.lua", "--out", "kept", "--quiet"], { cwd: folder });
  const page = await browser.newPage();
  await page.goto(`file://${folder}/kept/report.html`);
  const caption = () => document.querySelector(".frame[display=inline]").textContent;
  assert.equal(await page.evaluate(caption), "time 5");
  await page.focus("input");
  await page.keyboard.press("Home");
  assert.equal(await page.evaluate(caption), "time 1");
  await page.click("button");
  await page.waitForFunction(() => document.querySelector("input").value === "4");
  assert.equal(await page.$("img"), null);
});
