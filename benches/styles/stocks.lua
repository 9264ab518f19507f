-- Many short runs of a small Model of stocks and flows.
Lake = Model {
	inflow = 1,
	finalTime = 500,
	init = function(lake)
		lake.water = 0
		lake.timer = Timer { Event { action = lake } }
	end,
	execute = function(lake) lake.water = 0.9 * lake.water + lake.inflow end,
}
local total = 0
for inflow = 1, 2000 do
	local lake = Lake { inflow = inflow }
	lake:run()
	total = total + lake.water
end
print(math.floor(total + 0.5))
