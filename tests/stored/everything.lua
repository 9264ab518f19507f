-- Holds one of everything that a checkpoint must keep. The files beside it were made from
-- these very bytes, so it must never change. Each later terrars must resume them.

local births = 0
local function counter()
	local count = 0
	return function() count = count + 1 end, function() return count end
end

function string.shout(text) return text:upper() .. "!" end

Everything = Model {
	finalTime = 12,
	init = function(model)
		model.add, model.count = counter()
		model.space = CellularSpace {
			xdim = 6,
			instance = Cell {
				grass = Random { min = 0, max = 9, step = 1 },
				kind = Random { wet = 0.3, dry = 0.7 },
				execute = function(cell)
					local sum = 0
					forEachNeighbor(cell, function(other, weight) sum = sum + weight * other.past.grass end)
					cell.grass = sum + 0.1
				end,
			},
		}
		model.space:createNeighborhood { wrap = true }
		model.space:createNeighborhood { name = "far", strategy = "mxn", m = 5, inmemory = false }
		model.space:get(0, 0):getNeighborhood():remove(model.space:get(1, 1))

		local step = Random { mean = 0, sd = 1 }
		model.herd = Society {
			quantity = 12,
			instance = Agent { news = 0 } {
				mood = Random { "calm", "wild" },
				on_message = function(self, message) self.news = self.news + message.content end,
				execute = function(self)
					self:walk()
					model.add()
					forEachConnection(
						self,
						function(other) self:message { receiver = other, content = step:sample(), delay = 3 } end
					)
					if math.random() < 0.1 then
						births = births + 1
						self:reproduce():addConnection(self)
					end
					if math.random() < 0.1 and #model.herd > 5 then self:die() end
				end,
			},
		}
		Environment { model.space, model.herd }:createPlacement { max = 2 }
		model.herd:createSocialNetwork { quantity = 2 }
		model.wild = Group {
			target = model.herd,
			select = function(agent) return agent.mood == "wild" end,
			greater = greaterByAttribute("news"),
		}
		model.switch = Agent {
			State { id = "on", Jump { function(event) return event:getTime() > 9 end, target = "off" } },
			State { id = "off" },
		}
		model.heat = Raster { xdim = 4, value = 1, crs = "EPSG:4326" }
		model.birds = Society {
			quantity = 30,
			instance = Agent { execute = function(self) self:moveBy(self:countWithin(2), step:sample()) end },
		}
		Environment { ContinuousSpace { xdim = 9, wrap = true }, model.birds }:createPlacement()
		model.frame = DataFrame { herd = {} }
		model.map = Map { target = model.space, select = "grass", min = 0, max = 9, color = "Greens" }
		model.chart = Chart { target = model.herd, select = "#" }

		local function record()
			model.heat:set(1, 1, model.space:sample():sample("far").grass)
			model.heat = model.heat * 1.1
			model.frame:add { herd = #model.herd }
		end
		local function report()
			print(
				("end"):shout(),
				births,
				model.count(),
				model.space:grass(),
				model.space:kind().wet,
				model.herd:news()
			)
			print(
				#model.wild,
				model.switch:getStateName(),
				model.heat:sum(),
				#model.frame,
				#model.chart:getData()
			)
			print(model.birds:sample():nearest().id, model.herd:sample():countNeighborAgents(model.herd))
			print(#model.space:sample().placement.agents, #model.herd.messages, Random():number())
		end
		model.timer = Timer {
			Event { action = model.space },
			Event { action = model.herd },
			Event { action = model.birds },
			Event { period = 0.7, action = record },
			Event { action = model.switch },
			Event { action = call(model.wild, "rebuild") },
			Event { action = model.map },
			Event { action = model.chart },
			Event { action = Log { target = model.herd, select = { "#", "news" }, file = "log.csv" } },
			Event { start = model.finalTime, priority = 20, action = report },
		}
	end,
}
