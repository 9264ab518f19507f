local t = require("support")
local test, equal, fails = t.test, t.equal, t.fails

test("a package's checks fail as the API's own do, with the text that their Msg gives", function()
	fails(
		incompatibleTypeMsg("size", "number", "big"),
		mandatoryTableArgument,
		{ size = "big" },
		"size",
		"number"
	)
	fails(positiveArgumentMsg(2, -1, true), positiveArgument, 2, -1, true)
	fails(integerArgumentMsg("size", 1.5), integerTableArgument, { size = 1.5 }, "size")
	fails(mandatoryArgumentMsg("size"), mandatoryTableArgument, {}, "size")
	fails("did you mean 'size'", verifyUnnecessaryArguments, { sise = 1 }, { "size" })
	fails("too cold", verify, false, "too cold")
end)

test("defaults fill gaps, and keep false", function()
	local options = { wrap = false }
	defaultTableValue(options, "wrap", true)
	defaultTableValue(options, "size", 3)
	equal(options, { wrap = false, size = 3 })
end)

test("switch chooses a case, or the default", function()
	local cases = { disc = function() return 1 end }
	equal(switch({ shape = "disc" }, "shape"):caseof(cases), 1)
	fails("did you mean 'disc'", function() switch({ shape = "disk" }, "shape"):caseof(cases) end)
	equal(switch({ shape = "star" }, "shape"):caseof { default = string.upper }, "STAR")
	equal(levenshtein("kitten", "sitting"), 3)
end)

test("the session has settings, and runs commands", function()
	sessionInfo().round = 0.01
	equal(sessionInfo().round, 0.01)
	fails("cannot be set", function() sessionInfo().system = "other" end)
	equal({ runCommand("echo out; echo err >&2") }, { { "out" }, { "err" } })
end)

test("the Profiler counts rounds, and nests blocks", function()
	local profiler = Profiler()
	profiler:steps("year", 2)
	for _ = 1, 2 do
		profiler:start("year")
		equal(profiler:current().name, "year")
		profiler:stop()
	end
	equal(
		{ profiler:count("year"), profiler:current().name, (select(2, profiler:eta("year"))) },
		{ 2, "main", 0 }
	)
end)
