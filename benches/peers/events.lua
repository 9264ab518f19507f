-- The hold model: each event comes again after a random wait. The outcome is the number fired.
local SIZES = { small = { pending = 1000 }, large = { pending = 100000 } }

local random = Random()

require("support")(SIZES, function(model)
	local timer, fired = Timer(), 0
	local function action(event)
		fired = fired + 1
		event:config { period = 2 * random:number() }
	end
	for _ = 1, model.pending do
		timer:add(Event { start = 2 * random:number(), action = action })
	end
	timer:run(2e6 / model.pending)
	return fired
end)
