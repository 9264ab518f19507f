-- Gives a plain table the metatable of a DataFrame, and keeps no DataFrame.

OwnerlessMetatable = Model {
	finalTime = 3,
	init = function(model)
		local twin = setmetatable({}, getmetatable(DataFrame { mm = { 3 } }))
		model.timer = Timer { Event { action = function() return twin ~= nil end } }
	end,
}
