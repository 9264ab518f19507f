// What the tests in browsers share. TERRARS names the binary, and BROWSERS may name only one browser.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, before, describe } = require("node:test");
const puppeteer = require("puppeteer-core");

const TERRARS = path.resolve(process.env.TERRARS);

function onPath(...names) {
  const places = process.env.PATH.split(path.delimiter).flatMap((at) =>
    names.map((name) => path.join(at, name)),
  );
  return places.find(fs.existsSync) ?? assert.fail(`${names[0]} is not on PATH`);
}

// Neither browser may use the network of its own accord.
const OPTIONS = {
  chromium: () => ({
    executablePath: onPath("chromium"),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-sync",
      "--disable-background-networking",
      "--disable-component-update",
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ],
  }),
  firefox: () => ({
    browser: "firefox",
    executablePath: onPath("firefox", "firefox-esr"),
    extraPrefsFirefox: {
      "app.normandy.enabled": false,
      "browser.region.network.url": "",
      "dom.push.connection.enabled": false,
      "media.gmp-manager.updateEnabled": false,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      "network.dns.disabled": true,
      "network.trr.mode": 5,
    },
  }),
};

const launch = (name) => puppeteer.launch({ ...OPTIONS[name](), timeout: 120000 });

/**
 * Declares some tests once for each browser. `declare` gets `open(context, url, width = 1280)`, which gives
 * a page that closes with its test. An uncaught error in the page's scripts fails that test.
 */
function inEachBrowser(declare) {
  for (const name of process.env.BROWSERS?.split(",") ?? Object.keys(OPTIONS)) {
    describe(name, () => {
      let browser;
      before(async () => (browser = await launch(name)));
      after(() => browser?.close());
      declare(async (context, url, width = 1280) => {
        const page = await browser.newPage();
        const errors = [];
        page.on("pageerror", (error) => errors.push(error.message));
        context.after(async () => {
          await page.close();
          assert.deepEqual(errors, []);
        });
        page.setDefaultTimeout(20000);
        await page.setViewport({ width, height: 800 });
        await page.goto(url);
        return page;
      });
    });
  }
}

/** A new folder with some files in it, by name, which goes when the process ends. */
function folderWith(files = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "terrars"));
  process.setMaxListeners(0).on("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  return folder;
}

module.exports = { TERRARS, folderWith, inEachBrowser, launch };
