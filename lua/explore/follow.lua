-- What a user picks out on a Map: the value under the pointer, and the cell or agent that is followed.

local display = require("base.display")
local inspect = require("explore.inspect")
local mapPointing = require("observe.map_pointing")
local object = require("base.object")
local observer = require("observe.observer")
local service = require("base.service")

local follow = {}

---The most agents of a cell that get cards.
local MAX_AGENTS = 5

---A point on one of the Maps of the page.
---@class MapPoint
---@field picture integer The Map's position among the pictures that are shown, from one.
---@field at number[] The point, as shares of the Map's width and height.

---A box beside the pictures, with the attributes of one cell or agent.
---@class Card
---@field title string
---@field rows string[][]

---@type {map: Map, at: number[], member: table}?
local followed

---@type MapPoint?
local pointed

---A value as text. A number has all the digits that tell it from any other.
---@param value any
---@return string
local function inFull(value)
	if type(value) ~= "number" or value % 1 == 0 then return observer.text(value) end
	for digits = 15, 16 do
		local text = string.format("%." .. digits .. "g", value)
		if tonumber(text) == value then return text end
	end
	return string.format("%.17g", value)
end

---@param point MapPoint
---@return table? member
---@return Map map
local function memberAt(point)
	local map = observer.shown()[point.picture]
	return object.kind(map) == "Map" and mapPointing.memberAt(map, point.at) or nil, map
end

---@param member table
---@return string
local function nameOf(member)
	if not member.dead_ and object.kind(member) ~= "Agent" then
		return "Cell " .. inFull(member.x) .. ", " .. inFull(member.y)
	end
	return member.id and "Agent " .. observer.text(member.id) or "Agent"
end

---What is at a point, with the value that its Map draws.
---@param point? MapPoint
---@return string?
function follow.describe(point)
	pointed = point
	if not point then return nil end
	local member, map = memberAt(point)
	if not member then return nil end
	local value, name = mapPointing.valueOf(map, member)
	if not name then return nameOf(member) end
	local text = value == nil and "no data"
		or type(value) == "table" and display.brief(value)
		or inFull(value)
	return service.validText(nameOf(member) .. ": " .. name .. " = " .. text)
end

---Whether the pointer has moved since `follow.describe` was last called.
---@param point? MapPoint
---@return boolean
function follow.isNewPoint(point)
	if not (point and pointed) then return point ~= pointed end
	return point.picture ~= pointed.picture or point.at[1] ~= pointed.at[1] or point.at[2] ~= pointed.at[2]
end

---Follows what is at a point, if anything is.
---@param point MapPoint
function follow.start(point)
	local member, map = memberAt(point)
	followed = member and { map = map, at = point.at, member = member } or followed
end

function follow.stop() followed = nil end

---Where a Map shows what is followed, if it does.
---@param map Map
---@return number[]?
function follow.markOn(map)
	-- A cell of a Raster belongs to no space, so only the Map on which it was picked can mark it.
	local isElsewhere = followed and object.kind(followed.member) == "Raster" and map ~= followed.map
	return followed and not isElsewhere and mapPointing.pointOf(map, followed.member) or nil
end

---@param member table
---@return Card
local function card(member)
	local rows = {}
	for at, name in ipairs(inspect.attributes({ member })) do
		rows[at] = { observer.text(name), inFull(member[name]) }
	end
	return { title = nameOf(member) .. (member.dead_ and " has died" or ""), rows = rows }
end

---The followed agent and its cell, or the followed cell and its agents.
---@return Card[]
function follow.cards()
	if not followed then return {} end
	local member = followed.member
	if member.dead_ then return { card(member) } end
	if object.kind(member) == "Agent" then
		return { card(member), member.cell and card(member.cell) or nil }
	end
	if object.kind(member) == "Raster" then
		local place = mapPointing.memberAt(followed.map, followed.at) or member
		local value = place.value == nil and "no data" or inFull(place.value)
		return { { title = nameOf(place), rows = { { "value", value } } } }
	end

	local cards, agents = { card(member) }, member.agents or {}
	for at = 1, math.min(#agents, MAX_AGENTS) do
		cards[at + 1] = card(agents[at])
	end
	if #agents > MAX_AGENTS then
		table.insert(cards, { title = "and " .. #agents - MAX_AGENTS .. " more", rows = {} })
	end
	return cards
end

return follow
