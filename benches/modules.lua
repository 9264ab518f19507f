-- The cost of a module's event, with a thousand pending.

local EVENTS, PENDING = 5e6, 1000

local home = Directory { tmp = true }
Directory(home .. "tick"):create()
local file = File(home .. "tick/tick.lua")
file:writeLine([[
local random = Random()
local function tick(sim) sim:scheduleEvent(sim:time() + 2 * random:number(), "tick") end
local function init(sim)
	for _ = 1, ]] .. PENDING .. [[ do tick(sim) end
end
defineModule{name = "tick", version = "1.0.0", timeunit = "month", doEvent = {init = init, tick = tick}}]])
file:close()

local sim =
	simInit { modules = { "tick" }, times = { finalTime = EVENTS / PENDING }, paths = { modulePath = home } }
local started = os.clock()
spades(sim)
print(string.format("a module event: %.0f ns", (os.clock() - started) / EVENTS * 1e9))
