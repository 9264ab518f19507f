// The viewer's controls and its form: no request, error or save may lose a run or mislead.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const http = require("node:http");
const { test } = require("node:test");
const { TERRARS, inEachBrowser } = require("./support.cjs");
const { drive, serve, viewerWith } = require("./viewing.cjs");

/** A tank that gains `rate` in each step, after `extra`. */
const tank = (extra = "", init = "") => `Tank = Model{
  rate = 1, share = Choice{min = 0, max = 1, default = 0.5}, finalTime = 5,
  init = function(model) model.water = 0 ${init} end,
  execute = function(model, event)
    model.water = model.water + model.rate
    ${extra}
    print("water " .. model.water)
  end,
}`;

const MODULE = `defineModule{name = "rain", version = "1.0.0", timeunit = "day",
  parameters = {defineParameter{name = "drops", class = "number", default = 1, min = 0, max = 10}},
  doEvent = {init = function() end}}`;

inEachBrowser((open) => {
  const view = viewerWith(open);

  test("an endless event is reported, and Pause, Reset and a save stop it", async (context) => {
    const { shows, lacks, press, save } = await view(
      context,
      tank("while true do pcall(function() for _ = 1, math.huge do end end) end"),
    );
    await press("step");
    await shows("header", "Still running a step");
    await press("play");
    await shows("header", "Paused part-way through a step, at model.lua:6");
    await press("reset");
    await lacks("header", "Paused");
    // Until the model has started again, the button pauses.
    await shows("#time", "not started");
    await shows("#play", "Play");
    await press("play");
    await shows("header", "Still running a step");
    save(tank().replace("Tank", "Mended"));
    await shows("#title", "Mended");
    await press("step");
    await shows("#output", "water 1");
  });

  test("an endless init gives way to a save, and to other values", async (context) => {
    const endless = tank("", "print('filling') while model.rate > 0 do end");
    const { shows, press, fill, save } = await view(context, endless, {
      first: "Still running the model's start",
    });
    await shows("#output", "filling");
    save(endless.replace("rate = 1", "rate = 0"));
    await shows("#time", "not started");
    await fill("[name=rate]", "2");
    await press("reset");
    await shows("header", "Still running");
    await press("defaults");
    await shows("#time", "not started");
  });

  test("Play goes on unharmed from a Pause inside a long event", async (context) => {
    const { shows, press, save, text } = await view(context, tank("repeat until isFile('go')"));
    await press("step");
    await shows("#play", "Pause");
    await press("play");
    await shows("header", "Paused part-way");
    save("", "go");
    await press("play");
    await shows("#time", "time 5, ended");
    assert.equal((await text("#output")).trim(), "water 1\nwater 2\nwater 3\nwater 4\nwater 5");
  });

  test("a bad value gets a message beside its field, and the run is kept", async (context) => {
    const { page, shows, lacks, holds, press, fill } = await view(context, tank());
    await press("step");
    await shows("#output", "water 1");
    await fill("[name=rate]", "abc");
    await press("reset");
    await shows(".field:has([name=rate])", "must be a number");
    await page.reload();
    await shows(".field:has([name=rate])", "must be a number");
    await holds("rate", "abc");
    await press("step");
    await shows("#output", "water 2");
    await fill("[name=rate]", "4");
    await shows(".field:has([name=rate])", "The run has 1 until Reset");
    await press("reset");
    await lacks("#output", "water");
    await press("step");
    await shows("#output", "water 4");
  });

  test("a seed that is not whole gets a message", async (context) => {
    const { shows, lacks, press, fill } = await view(context, tank("", "print(Random():integer(1e9))"));
    await fill("#seed", "1.5");
    await press("reset");
    await shows(".field:has(#seed)", "whole number");
    await press("reseed");
    await lacks("body", "whole number");
  });

  test("a renamed parameter leaves the form, with a message", async (context) => {
    const { shows, holds, press, fill, save } = await view(context, tank());
    await fill("[name=rate]", "4");
    await press("reset");
    await press("step");
    await shows("#output", "water 4");
    save(tank().replaceAll("rate", "flow"));
    await shows("#warnings", "no parameter 'rate'");
    await holds("flow", "1");
    await shows("#time", "not started");
    await press("step");
    await shows("#output", "water 1");
  });

  test("a run that has failed does not go on, and os.exit ends only the run", async (context) => {
    const flaky = "if not failed and event:getTime() == 2 then failed = true; error('leak') end";
    const { shows, press, save, text } = await view(context, tank(flaky));
    await press("play");
    await shows("#problem", "model.lua:6");
    await press("play");
    await press("step");
    await new Promise((done) => setTimeout(done, 500));
    assert.deepEqual([await text("#time"), (await text("#output")).trim()], ["time 2, failed", "water 1"]);

    save(tank("if model.water == 3 then os.exit() end"));
    await shows("#time", "not started");
    await press("play");
    await shows("#time", "time 3, ended");
    await press("reset");
    await shows("#time", "not started");
  });

  test("a Raster that is too large for the memory ends only the run", async (context) => {
    const { url } = await serve(context, "run wildfire --view --set dim=20", {}, { kilobytes: 800000 });
    const { shows, press, fill } = drive(await open(context, url));
    await shows("#time", "not started");
    await fill("[name=dim]", "10000");
    await press("reset");
    await shows("#problem", "out of memory");
    await fill("[name=dim]", "30");
    await press("reset");
    await shows("#time", "not started");
  });

  test("a second tab shows the values and the speed in use", async (context) => {
    const { url, page, shows, holds, press, fill, keys } = await view(context, tank());
    await keys("#speed", "End");
    await fill("[name=rate]", "7");
    await press("reset");
    const second = drive(await open(context, url));
    await second.shows("#rate", "fastest");
    await second.holds("rate", "7");
    await second.keys("#speed", "Home");
    await second.keys("input[aria-label=share]", "ArrowRight");
    await page.bringToFront();
    await shows("#rate", "1 step a second");
    await holds("share", "0.51");
  });

  test("saving any file resets with what is typed, and moving one away is told", async (context) => {
    const { shows, lacks, press, fill, save, file } = await view(context, tank("", "dofile('part.lua')"), {
      files: { "part.lua": "print('first')" },
    });
    await fill("[name=rate]", "3");
    await shows("form", "until Reset");
    save("print('second'", "part.lua");
    await shows("#problem", "part.lua:1");
    save("print('second')", "part.lua");
    await shows("#output", "second");
    await press("step");
    await shows("#output", "water 3");

    fs.renameSync(file("model.lua"), file("away.lua"));
    await shows("#warnings", "model.lua is gone");
    await press("reset");
    await press("step");
    await shows("#output", "water 6");
    fs.renameSync(file("away.lua"), file("model.lua"));
    await lacks("#warnings", "gone");
  });

  test("a module's values are checked, its file is watched, and its time has a unit", async (context) => {
    const name = "modules/rain/rain.lua";
    const { shows, holds, press, fill, save } = await view(context, 'spades(simInit{modules = {"rain"}})', {
      files: { [name]: MODULE },
      first: "day 0 of 10",
    });
    save(MODULE.replace("default = 1", "default = 2"), name);
    await holds("rain.drops", "2");
    await fill('[name="rain.drops"]', "11");
    await press("reset");
    await shows('.field:has([name="rain.drops"])', "up to 10");
  });

  test("the page has the warnings and all that is printed", async (context) => {
    const talk = `io.write("a", 1) io.stdout:write("b") io.stderr:write("c\\n") customWarning("too dry")
      for line = 1, 500 do print("line " .. line) end`;
    const { shows } = await view(context, tank("", talk));
    await shows("#output", "a1bc\nline 1\n");
    await shows("#output", "line 500");
    await shows("#warnings", "model.lua:3: too dry");
  });

  test("a watched run has the result of a plain one", async (context) => {
    const options = "--seed 4 --set dim=30 --set finalTime=40";
    const { shows, press, keys, clickMap, text } = await view(context, "wolf_sheep", { options });
    await clickMap(0.5, 0.5);
    await press("step");
    await keys("#speed", "ArrowRight");
    await press("play");
    await shows("#time", "ended");
    await shows("#output", "wolves");
    const plain = execFileSync(TERRARS, `run wolf_sheep ${options} --out none`.split(" "));
    assert.equal((await text("#output")).trim(), plain.toString().trim());
  });

  test("the REPL lends its run to the page, and takes it back", async (context) => {
    const { url, child } = await serve(
      context,
      "repl model.lua",
      { "model.lua": tank() },
      { input: ":step 2\n:view\n" },
    );
    const { shows, press } = drive(await open(context, url));
    await shows("#time", "time 2");
    await press("step");
    await shows("#output", "water 3");
    child.kill("SIGINT");
    await shows("header", "at the prompt");
  });
});

test("it refuses a request without the token, or from another host or origin", async (context) => {
  const { url } = await serve(context, "run model.lua --view", { "model.lua": tank() });
  const status = (address, headers) =>
    new Promise((done) => http.get(address, { headers }, (response) => done(response.resume().statusCode)));
  assert.equal(await status(url), 200);
  assert.equal(await status(new URL("/", url)), 403);
  assert.equal(await status(url, { Host: "example.org" }), 403);
  assert.equal(await status(url, { Origin: "http://example.org" }), 403);
  assert.equal(await status(`${url}model.lua`), 404);
});
