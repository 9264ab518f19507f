-- Agents in a ContinuousSpace: where they are, how they move, and who is near them.

local check = require("base.check")
local coordinates = require("placement.coordinates")
local errors = require("base.errors")
local loops = require("base.loops")
local native = require("base.native")
local object = require("base.object")
local societyNumbers = require("placement.society_numbers")

local finite, is, sqrt = check.finite, check.is, math.sqrt
local confine, isHeldSince = native.plane_confine, native.plane_is_held_since

local continuous = {}

---The private record of a ContinuousSpace.
---@class Plane: SocietyNumbers
---@field handle Handle
---@field space ContinuousSpace
---@field seated table<integer, Agent|false> Agents by seat, which is the number of their point in the engine.
---@field arrivals integer How many agents have ever entered.
---@field departures integer How many have left.

---@param agent Agent
function continuous.leave(agent)
	local plane = agent.plane_
	if not plane then return end
	native.plane_leave(plane.handle, agent.spot_)
	plane.seated[agent.spot_], plane.departures, agent.plane_ = false, plane.departures + 1, false
	coordinates.release(agent)
end

---Puts an agent in a space, out of any other.
---@param agent Agent
---@param plane Plane
---@param x any
---@param y any
function continuous.enter(agent, plane, x, y)
	x, y = confine(plane.handle, false, finite("x", x)), confine(plane.handle, true, finite("y", y))
	continuous.leave(agent)
	-- Its coordinates need a metatable of their own, through which it could not reach the columns.
	object.pin(agent)
	agent.plane_, agent.spot_ =
		plane, native.plane_enter(plane.handle, x, y, societyNumbers.of(plane, agent.parent))
	coordinates.watch(agent, x, y)
	plane.seated[agent.spot_], plane.arrivals = agent, plane.arrivals + 1
end

---Tells the space that an agent is in, if any, of its new Society.
---@param agent Agent
function continuous.changeSociety(agent)
	local plane = agent.plane_
	if plane then
		native.plane_set_owner(plane.handle, agent.spot_, societyNumbers.of(plane, agent.parent))
	end
end

---Makes the record of a space.
---@param space ContinuousSpace
---@param handle Handle
---@return Plane
function continuous.plane(space, handle)
	return {
		handle = handle,
		space = space,
		seated = {},
		arrivals = native.plane_arrivals(handle),
		departures = 0,
		parents = {},
		numbers = {},
	}
end

---The record of the space that an agent must be in.
---@param agent Agent
---@return Plane
local function planeOf(agent)
	local plane = agent.plane_
	if not plane then
		errors.fail("the agent is not in a ContinuousSpace", "call createPlacement(), or the space's add()")
	end
	return plane --[[@as Plane]]
end

---@class Agent
---@field x number Its coordinates. In a ContinuousSpace, setting one moves it as `moveTo` does.
---@field y number
---@field plane_ Plane|false
local Agent = Agent_
Agent.plane_ = false

---Moves the agent within its ContinuousSpace. It stops at an edge, unless the space wraps.
---@param x number
---@param y number
---@return boolean inside Whether it met no edge.
function Agent:moveTo(x, y)
	local handle = planeOf(self).handle
	local newX, newY = confine(handle, false, finite(1, x)), confine(handle, true, finite(2, y))
	native.plane_move(handle, self.spot_, newX, newY)
	self.x_, self.y_ = newX, newY
	return newX == x and newY == y
end

---Like `moveTo`, from where the agent is.
---@param dx number
---@param dy number
---@return boolean inside
function Agent:moveBy(dx, dy)
	planeOf(self)
	return (Agent.moveTo(self, self.x_ + finite(1, dx), self.y_ + finite(2, dy)))
end

---The agents that a query has found: for each, its seat, its offset and its squared distance.
---@class Hits
---@field numbers any A buffer.
---@field below Hits|false The next spare one.
---@field arrivals integer

-- Each loop borrows its hits and gives them back when it closes, so that loops can nest.
---@type Hits|false
local spare = false

---@param hits Hits
---@param result any
---@return boolean
local function giveBack(hits, result)
	hits.below, spare = spare, hits
	return result ~= false
end

---@param hits Hits
---@param k integer
---@param plane Plane
---@param departures integer The space's count of them when the loop began.
---@return boolean present False if the agent has died or left since.
---@return Agent other
---@return number dx
---@return number dy
---@return number distance
local function hitAt(hits, k, plane, departures)
	local numbers = hits.numbers
	local seat = numbers[4 * k - 3]
	local isPresent = plane.departures == departures or isHeldSince(plane.handle, seat, hits.arrivals)
	local other = plane.seated[seat] --[[@as Agent]]
	return isPresent, other, numbers[4 * k - 2], numbers[4 * k - 1], sqrt(numbers[4 * k])
end

---Opens a loop over what a query finds.
---@param search function `plane_within` or `plane_nearest`.
---@param plane Plane
---@param x number
---@param y number
---@param except integer A seat, or zero.
---@param society? Society
---@param extent number The radius, or how many.
---@return function, function, any, number, number, any, any
function continuous.open(search, plane, x, y, except, society, extent)
	local hits = spare or { numbers = native.buffer(1024), below = false, arrivals = 0 }
	local count =
		search(plane.handle, hits.numbers, x, y, except, societyNumbers.wanted(plane, society), extent)
	if count < 0 then
		hits.numbers, spare = native.buffer(4 * hits.numbers[0]), hits
		return continuous.open(search, plane, x, y, except, society, extent)
	end
	spare, hits.arrivals = hits.below, plane.arrivals
	return giveBack, hitAt, hits, 1, count, plane, plane.departures
end

---@param search function
---@param agent Agent
---@param society? Society
---@param extent number
---@return function, function, any, number, number, any, any
local function openAround(search, agent, society, extent)
	return continuous.open(search, planeOf(agent), agent.x_, agent.y_, agent.spot_, society, extent)
end

---The number of other agents within a distance, in a ContinuousSpace.
---@param radius number
---@param society? Society Only its agents.
---@return integer
function Agent:countWithin(radius, society)
	local close, _, hits, _, count = openAround(
		native.plane_within,
		self,
		check.maybe(2, society, "Society"),
		check.positive(1, radius, true)
	)
	close(hits)
	return count
end

---The nearest other agent in a ContinuousSpace, if there is one, and the shortest way to it.
---@param society? Society Only among its agents.
---@return Agent? other
---@return number? dx
---@return number? dy
---@return number? distance
function Agent:nearest(society)
	local close, at, hits, _, count, plane, departures =
		openAround(native.plane_nearest, self, check.maybe(1, society, "Society"), 1)
	close(hits)
	if count > 0 then return select(2, at(hits, 1, plane, departures)) end
end

---@alias NearCallback fun(other: Agent, dx: number, dy: number, distance: number): boolean?

---Calls a function with each other agent within a distance, and the shortest way to it.
---The offsets are those of the moment when the loop began. Agents that die or leave are skipped.
---
---    local flock = Society{instance = Agent{}, quantity = 30}
---    Environment{ContinuousSpace{xdim = 10}, flock}:createPlacement()
---    forEachAgentWithin(flock:sample(), 2.5, function(other, dx, dy, distance) print(other.id, distance) end)
---@type fun(agent: Agent, radius: number, callback: NearCallback): boolean
forEachAgentWithin = loops.define(
	function(agent, radius)
		return openAround(native.plane_within, is(1, agent, "Agent"), nil, check.positive(2, radius, true))
	end
)

---Like `forEachAgentWithin`, for a number of the nearest other agents, from the nearest on.
---@type fun(agent: Agent, quantity: integer, callback: NearCallback): boolean
forEachNearestAgent = loops.define(
	function(agent, quantity)
		return openAround(native.plane_nearest, is(1, agent, "Agent"), nil, check.integer(2, quantity, 0))
	end
)

return continuous
