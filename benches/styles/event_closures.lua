-- A bank of queues, with a new Event and a new closure for each arrival and each departure.
Random { seed = 6 }
local timer, waited = Timer {}, 0
local function after(now, rate, action)
	timer:add(Event {
		start = now - math.log(1 - Random():number()) / rate,
		action = function(event)
			action(event:getTime())
			return false
		end,
	})
end

for _ = 1, 100 do
	local free = 0
	local function arrive(now)
		free = math.max(free, now)
		after(free, 2, function(done) waited = waited + done - now end)
		free = free + 0.5
		after(now, 1, arrive)
	end
	after(0, 1, arrive)
end
timer:run(1500)
print(math.floor(waited))
