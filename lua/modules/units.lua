-- Units of time. The queue of a simulation holds seconds, from a zero that all units share.

local check = require("base.check")
local native = require("base.native")

local units = {}

---@alias UnitName "second"|"hour"|"day"|"week"|"month"|"year"

---A unit lasts `seconds / per` seconds. The two are kept apart so that a time can be multiplied
---before it is divided, which makes week 52 exactly year 1.
---@class Unit
---@field name UnitName
---@field seconds number
---@field per number

local YEAR = 31557600

---Times closer than this many units are the same.
units.SNAP = 1e-9

---@type table<UnitName, Unit>
local UNITS = {
	second = { name = "second", seconds = 1, per = 1 },
	hour = { name = "hour", seconds = 3600, per = 1 },
	day = { name = "day", seconds = 86400, per = 1 },
	week = { name = "week", seconds = YEAR, per = 52 },
	month = { name = "month", seconds = YEAR, per = 12 },
	year = { name = "year", seconds = YEAR, per = 1 },
}

---@param argument ArgumentName
---@param name any
---@return Unit
function units.named(argument, name) return (check.choose(argument, name, UNITS)) end

---@param time number
---@return number
local function snap(time)
	local whole = math.floor(time + 0.5)
	return math.abs(time - whole) <= units.SNAP and whole or time
end

---@param unit Unit
---@param time number
---@return number
function units.toSeconds(unit, time) return snap(time) * unit.seconds / unit.per end

---@param unit Unit
---@param seconds number
---@return number
function units.fromSeconds(unit, seconds) return (native.time_tidy(snap(seconds * unit.per / unit.seconds))) end

---A time for the name of a file, such as `year02`, with as many digits as the final time.
---@param unit Unit
---@param seconds number
---@param finalSeconds number
---@return string
function units.stamp(unit, seconds, finalSeconds)
	local sign, whole, fraction =
		string.format("%.9f", units.fromSeconds(unit, seconds)):match("(-?)(%d+)(.*)")
	local digits = #string.format("%.0f", math.floor(math.abs(units.fromSeconds(unit, finalSeconds))))
	return unit.name .. sign .. ("0"):rep(digits - #whole) .. whole .. fraction:gsub("%.?0*$", "")
end

return units
