// Starts a viewer for a test, and works its page as a user does.
const { spawn } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { TERRARS, folderWith } = require("./support.cjs");

/** Runs `terrars` among some files until the test ends, and gives the address of its viewer. */
async function serve(context, command, files, { input = "", kilobytes = "unlimited" } = {}) {
  const folder = folderWith(files);
  const limited = `ulimit -d ${kilobytes}; exec "$0" ${command}`;
  const child = spawn("sh", ["-c", limited, TERRARS], { cwd: folder, stdio: ["pipe", "ignore", "pipe"] });
  context.after(() => child.kill("SIGKILL"));
  child.stdin.write(input);
  let said = "";
  const url = await new Promise((found, failed) => {
    child.on("exit", () => failed(new Error(said)));
    setTimeout(() => failed(new Error(`terrars gave no address:\n${said}`)), 20000).unref();
    child.stderr.on("data", (text) => {
      const match = (said += text).match(/(http\S+)\n/);
      if (match) found(match[1]);
    });
  });
  const file = (name) => path.join(folder, name);
  return { url, child, file, save: (text, name = "model.lua") => fs.writeFileSync(file(name), text) };
}

function drive(page) {
  const text = (selector) => page.$eval(selector, (element) => element.innerText);
  const until = (what, check, ...values) =>
    page.waitForFunction(check, { polling: 30 }, ...values).catch(async () => {
      throw new Error(`the page never had ${what}:\n${await text("body")}`);
    });
  const has = (selector, property, wanted, isThere = true) =>
    until(
      `${selector} ${isThere ? "with" : "without"} ${wanted}`,
      (selector, property, wanted, isThere) =>
        Boolean(document.querySelector(selector)?.[property].includes(wanted)) === isThere,
      selector,
      property,
      wanted,
      isThere,
    );
  const box = (selector) => page.$eval(selector, (element) => element.getBoundingClientRect().toJSON());
  /** A point of the window, from shares of an element's width and height. */
  const pointIn = async (selector, across, down) => {
    const { x, y, width, height } = await box(selector);
    return [x + across * width, y + down * height];
  };
  return {
    page,
    text,
    until,
    box,
    pointIn,
    shows: (selector, wanted) => has(selector, "innerText", wanted),
    lacks: (selector, unwanted) => has(selector, "innerText", unwanted, false),
    holds: (name, wanted) => has(`[name="${name}"]`, "value", wanted),
    press: (id) => page.click(`#${id}`),
    clickMap: async (across, down) => page.mouse.click(...(await pointIn(".ground", across, down))),
    async fill(selector, value) {
      await page.$eval(selector, (input) => (input.focus(), input.select()));
      await page.keyboard.type(value);
    },
    async keys(selector, ...keys) {
      await page.focus(selector);
      for (const key of keys) await page.keyboard.press(key);
    },
  };
}

/** Gives a function that opens the viewer of a model's source, or of a built-in model's name. */
const viewerWith =
  (open) =>
  async (context, model, { files = {}, options = "--seed 1", width, first = "not started" } = {}) => {
    const isBuiltIn = /^\w+$/.test(model);
    const command = `run ${isBuiltIn ? model : "model.lua"} --view ${options}`;
    const served = await serve(context, command, { "model.lua": model, ...files });
    const driver = drive(await open(context, served.url, width));
    await driver.shows("header", first);
    return { ...served, ...driver };
  };

module.exports = { drive, serve, viewerWith };
