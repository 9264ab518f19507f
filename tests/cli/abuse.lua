-- Calls methods with arguments of every kind, and in its second half overwrites private fields.
-- Any error is fine. A crash is not.

local STEPS = tonumber(os.getenv("STEPS") or 6000)

local function world()
	local space = CellularSpace { xdim = 5, instance = Cell { grass = Random { 1, 2 } } }
	space:createNeighborhood()
	space:synchronize()
	local herd, flock =
		Society { instance = Agent { age = 1 }, quantity = 9 }, Society { instance = Agent {}, quantity = 9 }
	local sky = ContinuousSpace { xdim = 9, wrap = math.random() < 0.5 }
	Environment { space, herd }:createPlacement()
	Environment { sky, flock }:createPlacement()
	herd:createSocialNetwork { quantity = 2 }
	local event = Event { action = function() return false end }
	return {
		{ CellularSpace_, space },
		{ Cell_, space:sample() },
		{ Neighborhood_, space:sample():getNeighborhood() },
		{ Trajectory_, Trajectory { target = space } },
		{ Society_, herd },
		{ Group_, Group { target = herd } },
		{ Agent_, herd:sample() },
		{ Agent_, flock:sample() },
		{ SocialNetwork_, herd:sample():getSocialNetwork() },
		{ ContinuousSpace_, sky },
		{ Event_, event },
		{ Timer_, Timer { event } },
		{ Random_, Random { a = 0.5, b = 0.5 } },
		{ Raster { xdim = 1 } and Raster_, Raster { xdim = 4, value = 1 } },
	}
end

local function pick(list) return list[math.random(#list)] end

local NUMBERS = { 0, 1, 2, 3, -1, 0.5, 26, 2 ^ 31, -2 ^ 31, 2 ^ 32 + 1, 1e300, 0 / 0, 1 / 0, -1 / 0 }
local KEYS = {
	"x",
	"y",
	"time",
	"period",
	"priority",
	"strategy",
	"quantity",
	"radius",
	"m",
	"name",
	"from",
	"steps",
	"xmin",
	"wrap",
}
local objects

local function anything(depth)
	local kind = math.random(depth and 6 or 8)
	if kind <= 2 then return pick(NUMBERS) end
	if kind == 3 then
		return pick { "1", "", "grass", "placement", "mxn", "sum", "watts", true, false, math.abs }
	end
	if kind <= 5 then return pick(objects)[2] end
	if kind > 6 then return { [pick(KEYS)] = anything(1), [pick(KEYS)] = anything(1) } end
end

-- Private fields are hidden from `pairs`, so these are the paths to those that reach the engine.
local PRIVATE = {
	"index_",
	"seat_",
	"spot_",
	"slot_",
	"cell_",
	"serial_",
	"handle_",
	"stream_",
	"sums_",
	"xdim",
	"site_.grid",
	"site_.layers.1.links",
	"site_.layers.1.rows",
	"site_.placements.placement.occupancy",
	"plane_.handle",
	"plane_.arrivals",
	"schedule_.queue",
	"schedule_.now",
	"mailbox_.queue",
	"roster_.seen",
	"x",
	"time",
}

local function reach(owner, path)
	local key
	for step in path:gmatch("[^.]+") do
		owner, key = key and owner[key] or not key and owner, step
	end
	return owner, key
end

local function tamper(object)
	local owner, key = reach(object, pick(PRIVATE))
	local other, otherKey = reach(pick(objects)[2], pick(PRIVATE))
	if owner[key] ~= nil then owner[key] = math.random() < 0.01 and other[otherKey] or pick(NUMBERS) end
end

for step = 1, STEPS do
	if step % 60 == 1 then objects = world() end
	local class, object = table.unpack(pick(objects))
	local name = pick(getNames(class))
	if step > STEPS / 2 then pcall(tamper, object) end
	-- A space that has been told to be huge would really load, and take its time.
	if name ~= "save" and name ~= "load" then
		pcall(class[name], object, anything(), anything(), anything())
	end
end
print("survived")
