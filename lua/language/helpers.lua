-- What translated source calls: Lua 5.3's operators, and the openers of inlined loops.

local coerce = require("language.coerce")
local literalOptions = require("base.literal_options")
local loops = require("base.loops")
local object = require("base.object")
local operators = require("language.operators")
local traversal = require("language.traversal")

local getmetatable, rawget, type = debug.getmetatable, rawget, type

local helpers = object.extend(
	{ open = loops.openers, anyKey = traversal.anyKey, announce = literalOptions.announce },
	operators
)

---The three numbers of a `for` whose step is computed. The loop calls `first` and then reads the others.
helpers.range = { last = 0, step = 0 }

local range = helpers.range

---@param first any
---@param last any
---@param step any
---@return any first As Lua 5.3 rounds it, by a step back and a step forward.
function range.first(first, last, step)
	range.last, range.step = last, step
	local from, to, by = coerce.toNumber(first), coerce.toNumber(last), coerce.toNumber(step)
	if not (from and to and by) then return first end
	-- Lua counts a step of zero as downward, and so rounds the limit of a whole start down.
	if by == 0 then
		range.last, range.step =
			from >= (from % 1 == 0 and math.floor(to) or to) and math.huge or -math.huge, 0
	end
	return from - by + by
end

---A table with a cell's past, for a read of one field. It hands nothing out, so `synchronize`
---may fill the cell's own table again.
---@param owner any
---@return table|false|nil past Not a table if `owner.past` is to be read instead.
function helpers.peek(owner)
	if type(owner) ~= "table" then return nil end
	local past = rawget(owner, "unsharedPast_")
	if past ~= nil then return past end
	local meta = getmetatable(owner)
	local lend = meta and rawget(meta, "lendPast_")
	return lend and lend(owner)
end

---The same where the owner is an expression, which must be worked out only once.
---@param owner any
---@param name? string The field that it came from, for the error that Lua would give.
---@return any past
function helpers.pastOf(owner, name)
	local past, kind = helpers.peek(owner), type(owner)
	if past or kind == "table" or kind == "string" or kind == "userdata" then
		past = past or owner.past
		if past ~= nil then return past end
		name, kind = "past", "nil"
	end
	local what = name and "field '" .. name .. "' (a " .. kind .. " value)" or "a " .. kind .. " value"
	error("attempt to index " .. what, 2)
end

---Gives its arguments back. Around a call, it keeps the caller's line on the stack.
---@return any ...
function helpers.pass(...) return ... end

---The globals of the calling chunk.
---@return table
function helpers.environment() return (getfenv(2)) end

return helpers
