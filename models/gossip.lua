-- Gossip: how many days does news take to reach everybody?
--
-- Each day, everyone who has heard it writes to someone at random, and the letter arrives
-- the next day. Pittel showed that n people need about log2(n) + ln(n) days: first the
-- news doubles, and then it hunts for the last few.

Gossip = Model {
	people = Choice { min = 2, max = 1e7, step = 1, default = 10000 },
	random = true,

	init = function(model)
		local person = Agent {
			knows = false,
			on_news = function(self) self.knows = true end,
			write = function(self)
				if self.knows then
					self:message { receiver = model.town:sample(), subject = "news", delay = 1 }
				end
			end,
		}
		model.town = Society { instance = person, quantity = model.people }
		model.town:sample().knows = true
		model.finalTime = math.huge

		model.chart = Chart {
			target = model.town,
			select = "knows",
			symbol = "circle",
			xLabel = "Days",
			yLabel = "People",
		}
		model.diary = TextScreen { target = model.town, select = "knows" }
		model.town:notify(0)

		local function day(event)
			model.town:write()
			model.town:synchronize()
			model.town:notify(event)
			if model.town:knows() < model.people then return end
			model.days = event:getTime()
			print("everybody knows after " .. model.days .. " days")
			return false
		end
		model.timer = Timer { Event { action = day } }
	end,
}
