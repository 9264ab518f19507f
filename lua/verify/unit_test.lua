-- Assertions for a modeller's own tests. One that fails is reported, and the test goes on.

local check = require("base.check")
local display = require("base.display")
local errors = require("base.errors")
local haveSameBytes = require("system.same_bytes")
local host = require("base.host")
local object = require("base.object")
local script = require("base.script")

---@class UnitTest
---@field test integer The assertions so far.
---@field success integer
---@field fail integer
UnitTest_ = { type_ = "UnitTest", test = 0, success = 0, fail = 0 }

---Counts an assertion, and reports it if it has a problem.
---@param self UnitTest
---@param problem string|false|nil
local function record(self, problem)
	self.test = self.test + 1
	if not problem then
		self.success = self.success + 1
		return
	end
	self.fail = self.fail + 1
	host.complain({ message = problem, frames = errors.frames(1) })
end

---Asserts that a value is true, or that a function runs without an error.
---@param value boolean|function
function UnitTest_:assert(value)
	if type(check.is(1, value, "boolean|function")) == "boolean" then
		return record(self, not value and "the assertion is false")
	end
	local done, problem = pcall(value --[[@as function]])
	record(self, not done and display.text(problem))
end

---Asserts that two values are equal.
---@param actual any
---@param expected any
---@param tolerance? number The most that numbers may differ by, or the most edits between strings.
function UnitTest_:assertEquals(actual, expected, tolerance)
	if actual == nil or expected == nil then
		check.refuse(actual == nil and 1 or 2, "a value", nil, "use assertNil")
	end
	if type(actual) == "boolean" then
		check.refuse(1, "something other than a boolean", actual, "use assert")
	end
	local kind = object.kind(actual)
	local gap = actual == expected and 0 or math.huge
	if tolerance ~= nil then check.is(1, actual, "number|string") end
	if gap > 0 and kind == object.kind(expected) then
		if kind == "number" then gap = math.abs(actual - expected) end
		if kind == "string" or kind == "File" or kind == "Directory" then
			gap = levenshtein(tostring(actual), tostring(expected))
		end
	end
	local isClose = gap <= check.maybe(3, tolerance, "number", 0)
	record(self, not isClose and display.brief(actual) .. " is not " .. display.brief(expected))
end

---@param value any
---@param kind string
function UnitTest_:assertType(value, kind)
	record(
		self,
		object.kind(value) ~= check.is(2, kind, "string")
			and display.brief(value) .. " is not " .. check.oneOfTypes(kind)
	)
end

---@param value any
function UnitTest_:assertNil(value) record(self, value ~= nil and display.brief(value) .. " is not nil") end

---@param value any
function UnitTest_:assertNotNil(value) record(self, value == nil and "the value is nil") end

---How the message of an error or a warning differs from the expected one, or false if it does not.
---@param what string
---@param said? string
---@param expected string
---@param tolerance? number
---@return string|false
local function mismatch(what, said, expected, tolerance)
	if not said then return "there was no " .. what end
	local text, wanted = said:gsub("^.-:%d+: ", ""):gsub("\nhelp: .*", ""), expected:gsub("\nhelp: .*", "")
	return levenshtein(text, wanted) > (tolerance or 0)
		and "the " .. what .. " was " .. display.brief(text) .. ", not " .. display.brief(wanted)
end

---Asserts that a function fails with a message.
---@param action function
---@param message string
---@param tolerance? number The most edits between the messages.
function UnitTest_:assertError(action, message, tolerance)
	check.is(2, message, "string")
	check.maybe(3, tolerance, "number")
	local done, problem = pcall(check.is(1, action, "function"))
	record(self, mismatch("error", not done and display.text(problem) or nil, message, tolerance))
end

---Asserts that a function warns with a message.
---@param action function
---@param message string
---@param tolerance? number
function UnitTest_:assertWarning(action, message, tolerance)
	check.is(1, action, "function")
	check.is(2, message, "string")
	check.maybe(3, tolerance, "number")
	local warn, said = errors.warn, nil
	function errors.warn(text) said = said or text end
	local done, problem = pcall(action)
	errors.warn = warn
	record(self, not done and display.text(problem) or mismatch("warning", said, message, tolerance))
end

---Asserts that a file equals its copy in `snapshots`, beside the test, and deletes it.
---The first time, it becomes that copy.
---@param target File|string
function UnitTest_:assertFile(target)
	local made, folder =
		File(tostring(check.is(1, target, "File|string"))), Directory(script.folder .. "snapshots")
	if not made:exists() then return record(self, "'" .. made:name() .. "' does not exist") end
	if not folder:exists() then folder:create() end
	local kept = File(folder .. made:name())
	if not kept:exists() then
		made:copy(kept)
		host.note("note: kept '" .. kept .. "' to compare later runs with")
	end
	local isSame = haveSameBytes(made.filename, kept.filename)
	record(self, not isSame and "'" .. made .. "' differs from '" .. kept .. "'")
	if isSame then made:delete() end
end

---Like `assertFile`, for the picture of an observer.
---@param observer Map|Chart
---@param name string Of a `.png` or `.svg` file.
function UnitTest_:assertSnapshot(observer, name)
	local path = Directory({ tmp = true }) .. check.is(2, name, "string")
	check.is(1, observer, "Map|Chart|TextScreen|VisualTable|Clock"):save(path)
	self:assertFile(path)
end

local meta = object.metatable(UnitTest_)

---Makes a set of assertions, with counts of their successes and failures.
---@param options? table
---@return UnitTest
function UnitTest(options) return setmetatable(check.table(options), meta) end
