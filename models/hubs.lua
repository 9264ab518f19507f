-- Hubs: why do a few people have most of the links?
--
-- Each newcomer links to some who are already there, and prefers those with many links.
-- In Barabasi and Albert's network that follows, the share with at least k links is
-- m (m + 1) / (k (k + 1)), where m is the number that each newcomer makes.

Hubs = Model {
	people = Choice { min = 100, max = 1e7, step = 1, default = 20000 },
	links = Choice { min = 1, max = 20, step = 1, default = 2 }, -- that each newcomer makes
	finalTime = 1,
	random = true,

	init = function(model)
		local person = Agent { degree = function(self) return #self:getSocialNetwork() end }
		model.crowd = Society { instance = person, quantity = model.people }
		model.crowd:createSocialNetwork {
			strategy = "barabasi",
			start = model.links + 1,
			quantity = model.links,
		}
	end,

	execute = function(model)
		local counts, m = {}, model.links
		model.largest = 0
		forEachAgent(model.crowd, function(person)
			counts[person:degree()] = (counts[person:degree()] or 0) + 1
			model.largest = math.max(model.largest, person:degree())
		end)

		local law, atLeast = DataFrame {}, model.people
		model.shares = {}
		for k = 1, model.largest do
			model.shares[k], atLeast = atLeast / model.people, atLeast - (counts[k] or 0)
			if k >= m then
				law:add {
					links = math.log(k, 10),
					found = math.log(model.shares[k], 10),
					theory = math.log(m * (m + 1) / (k * (k + 1)), 10),
				}
			end
		end
		model.chart = Chart {
			target = law,
			select = { "found", "theory" },
			xAxis = "links",
			pen = { "solid", "dash" },
			xLabel = "log10 of k",
			yLabel = "log10 of the share with at least k links",
		}
		print("the largest hub has " .. model.largest .. " links")
		return false
	end,
}
