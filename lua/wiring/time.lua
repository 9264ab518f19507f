-- Lets an Environment read a neighbourhood from a file.

---@type TimeNeeds
return {
	readNeighborhood = function(environment, options)
		require("data.weights").intoEnvironment(environment, options)
	end,
}
