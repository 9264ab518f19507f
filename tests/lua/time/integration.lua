local t = require("support")
local test, equal, near, fails = t.test, t.equal, t.near, t.fails

test("the whole interval is covered, also when the step does not divide it", function()
	for _, step in ipairs { 0.01, 0.3, 7 } do
		near(
			integrate { equation = function() return 1 end, initial = 0, a = 0, b = 1, step = step },
			1,
			1e-12
		)
	end
end)

test("each method has its order, on a coupled system", function()
	local spring = { function(_, y) return y[2] end, function(_, y) return -y[1] end }
	for method, order in pairs { euler = 1, heun = 2, rungekutta = 4 } do
		local function miss(step)
			local initial = { 0, 1 }
			local x, v =
				integrate { equation = spring, initial = initial, a = 0, b = 1, step = step, method = method }
			equal(initial, { 0, 1 })
			return math.sqrt((x - math.sin(1)) ^ 2 + (v - math.cos(1)) ^ 2)
		end
		near(math.log(miss(0.02) / miss(0.01), 2), order, 0.05)
	end
end)

test("an event gives the interval, and d takes its arguments in order", function()
	local event = Event { start = 5, period = 2, action = print }
	near(
		integrate {
			equation = function(time) return time end,
			initial = 0,
			event = event,
			step = 1,
			method = "heun",
		},
		8,
		1e-12
	)
	near(d { function(_, y) return y end, 1, 0, 1 }, 1.2 ^ 5, 1e-12)
	fails("'b' must not be before", d, { print, 1, 1, 0 })
end)
