-- What translated source calls: Lua 5.3's operators, and the openers of inlined loops.

local coerce = require("language.coerce")
local literalOptions = require("base.literal_options")
local loops = require("base.loops")
local object = require("base.object")
local operators = require("language.operators")
local traversal = require("language.traversal")

local getmetatable, rawget, type = debug.getmetatable, rawget, type

local helpers = object.extend({
	open = loops.openers,
	openRule = loops.ruleOpeners,
	anyKey = traversal.anyKey,
	announce = literalOptions.announce,
}, operators)

---For a numeric `for` whose step is not a literal. The loader writes `for i = a, b, c` as
---`for i = range.first(a, b, c), range.last, range.step`, so that each expression is evaluated once.
helpers.range = { last = 0, step = 0 }

local range = helpers.range

---@param first any
---@param last any
---@param step any
---@return any first Lua 5.3 subtracts the step from the start and adds it again, which can round it.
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

---A cell's past, from which the caller reads one field at once. Unlike `cell.past`, this does not
---count as the model holding the table, so `synchronize` may reuse it. See `src/host/loader/past.rs`.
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

---Like `helpers.peek(owner) or owner.past`, for an owner such as `ant.cell` that must be evaluated only once.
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

---Returns its arguments. The loader wraps a tail call in this, so that an error in it still has the
---caller's line.
---@return any ...
function helpers.pass(...) return ... end

---The globals of the calling chunk.
---@return table
function helpers.environment() return (getfenv(2)) end

return helpers
