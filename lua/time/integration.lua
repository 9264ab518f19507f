-- Ordinary differential equations, by explicit Runge-Kutta methods with a fixed step.

local check = require("base.check")
local errors = require("base.errors")

---@alias Equations function|function[] Each gives a derivative from the time and the value, or all the values.
---@alias Integrator fun(equation: Equations, initial: number|number[], a: number, b: number, step: number): number|number[]

---@param equation any
---@param initial any
local function checkSystem(equation, initial)
	if type(check.is("equation", equation, "function|table")) == "function" then
		check.is("initial", initial, "number")
		return
	end
	if #equation ~= #check.is("initial", initial, "table") then
		errors.fail(
			"'equation' has " .. #equation .. " functions, but 'initial' has " .. #initial .. " values"
		)
	end
	for at = 1, #equation do
		check.is("equation", equation[at], "function")
		check.is("initial", initial[at], "number")
	end
end

---A method in which each stage looks ahead along the slope of the one before.
---@param aheads number[] How far each stage looks, in steps.
---@param weights number[] Its part in the step.
---@param total number The sum of the weights.
---@return Integrator
local function method(aheads, weights, total)
	local function single(equation, value, time, step)
		local slope, sum = 0, 0
		for stage = 1, #aheads do
			local ahead = aheads[stage] * step
			slope = equation(time + ahead, stage == 1 and value or value + ahead * slope)
			sum = sum + weights[stage] * slope
		end
		return value + step * sum / total
	end

	local function system(equations, values, time, step)
		local slopes, sums, probe = {}, {}, {}
		for stage = 1, #aheads do
			local ahead = aheads[stage] * step
			for at = 1, #equations do
				probe[at] = stage == 1 and values[at] or values[at] + ahead * slopes[at]
			end
			for at = 1, #equations do
				slopes[at] = equations[at](time + ahead, probe)
				sums[at] = (sums[at] or 0) + weights[stage] * slopes[at]
			end
		end
		for at = 1, #equations do
			probe[at] = values[at] + step * sums[at] / total
		end
		return probe
	end

	return function(equation, initial, a, b, step)
		checkSystem(equation, initial)
		local length = check.finite("b", b) - check.finite("a", a)
		if length < 0 then errors.fail("'b' must not be before 'a', but " .. b .. " is before " .. a) end
		local exact = length / check.finite("step", check.positive("step", step))
		local whole, advance = math.floor(exact + 1e-9), type(equation) == "function" and single or system

		local value = type(initial) == "table" and { table.unpack(initial) } or initial
		for at = 0, whole - 1 do
			value = advance(equation, value, a + at * step, step)
		end
		if exact - whole <= 1e-9 then return value end
		return (advance(equation, value, a + whole * step, length - whole * step))
	end
end

---Integrates from `a` to `b` by Euler's method, which is of first order.
integrationEuler = method({ 0 }, { 1 }, 1)

---Integrates from `a` to `b` by Heun's method, which is of second order.
integrationHeun = method({ 0, 1 }, { 1, 1 }, 2)

---Integrates from `a` to `b` by the classic Runge-Kutta method, which is of fourth order.
integrationRungeKutta = method({ 0, 0.5, 0.5, 1 }, { 1, 2, 2, 1 }, 6)

---@param result number|number[]
---@return number ...
local function spread(result)
	if type(result) == "table" then return table.unpack(result) end
	return result
end

local METHODS = { euler = integrationEuler, heun = integrationHeun, rungekutta = integrationRungeKutta }
local KEYS = check.set("equation initial a b event step method")

---Integrates from `a` to `b`, or over the period that ends at an event. Gives a value for each equation.
---
---    print(integrate{equation = function(_, y) return -y end, initial = 1, a = 0, b = 1, step = 0.01})
---@param options {equation: Equations, initial: number|number[], step: number, a?: number, b?: number, event?: Event, method?: "euler"|"heun"|"rungekutta"}
---@return number ...
function integrate(options)
	local a, b, event = check.options(options or false, KEYS).a, options.b, options.event
	if event ~= nil then
		if a or b then errors.fail("give 'event', or 'a' and 'b', not both") end
		a, b = check.is("event", event, "Event").time - event.period, event.time
	end
	return spread(
		check.choose("method", options.method or "euler", METHODS)(
			options.equation,
			options.initial,
			a,
			b,
			options.step
		)
	)
end

---A short form of `integrate`. The globals `DELTA` and `INTEGRATION_METHOD` give its defaults, 0.2 and Euler's.
---@param arguments any[] The equation, the initial value, `a`, `b`, and perhaps the step.
---@return number ...
function d(arguments)
	local equation, initial, a, b, step = table.unpack(check.table(arguments), 1, 5)
	local integrator = rawget(_G, "INTEGRATION_METHOD") or integrationEuler
	return spread(integrator(equation, initial, a, b, step or rawget(_G, "DELTA") or 0.2))
end
