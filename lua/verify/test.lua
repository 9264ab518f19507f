-- `terrars test`: runs one file, which returns a table of functions that each take a UnitTest.

local errors = require("base.errors")
local host = require("base.host")
local loading = require("language.loading")
local order = require("base.order")
local packages = require("system.packages")
local stream = require("random.stream")

---@param path string
---@param source string
---@return table
local function testsOf(path, source)
	local _, package = packages.own()
	if package then import(package) end
	local chunk, problem = loading.compile(source, "@" .. path)
	local tests = (chunk or error(problem, 0))()
	if type(tests) ~= "table" or next(tests) == nil then
		errors.fail(
			"'" .. path .. "' has no tests",
			"end it with: return {name = function(unitTest) ... end}"
		)
	end
	return tests
end

---@param path string
---@param source string
---@return integer problems
return function(path, source)
	local isLoaded, tests = errors.attempt(testsOf, path, source)
	if not isLoaded then
		host.complain(tests)
		return 1
	end

	local failures = 0
	for name, test in order.pairs(tests) do
		local unit = UnitTest()
		stream.reseed(stream.seed)
		local done, incident = errors.attempt(test, unit)
		if not done then host.complain(incident) end
		local verdict = (not done or unit.fail > 0) and "FAILED"
			or unit.test == 0 and "FAILED (no assertion)"
			or "ok"
		_G.io.write(path, ": ", tostring(name), " ... ", verdict, "\n")
		failures = verdict == "ok" and failures or failures + 1
	end
	return failures
end
