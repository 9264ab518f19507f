-- Agents in every kind of place and link, as rows and as tables. A resume must go on as the whole run does.

Crowd = Model {
	size = 12000,
	loops = false,
	finalTime = 8,
	init = function(model)
		local space = CellularSpace { xdim = 100 }
		space:createNeighborhood()
		local Person = Agent { news = 0, on_message = function(self) self.news = self.news + 1 end }
		local people =
			Society { quantity = model.size, instance = Person { age = Random { min = 0, max = 9 } } }
		local guests, loner = Society { quantity = 5, instance = Agent {} }, Person { id = "loner" }
		Environment { space, people, guests, loner }:createPlacement { max = 2 }
		Environment { space, people }:createPlacement { name = "work", strategy = "spread", max = 3 }
		people:createSocialNetwork { quantity = 3 }
		guests:createSocialNetwork { quantity = 2, inmemory = false }
		guests:createSocialNetwork { strategy = "cell", self = true, inmemory = false, name = "near" }
		local queue, gone = Group { target = people, random = true }, {}
		local view, lobby = loner.cell.placement, space:get(0, 0).work
		loner.placement:add(space:get(3, 3))

		local function step(event)
			local agent, victim = queue:sample(), people:sample()
			agent:walk()
			agent:message { receiver = agent:sample(), delay = 2 }
			agent.seen = event:getTime()
			lobby:add(agent:reproduce { age = 0 })
			table.insert(gone, victim)
			if event:getTime() == 4 then
				people:remove(victim)
			else
				victim:die()
			end
			if event:getTime() == 4 then queue:rebuild() end
			people:synchronize()
			if model.loops and event:getTime() == 2 then
				forEachAgent(people, function(each) each.age = each.age + 1 end)
			end
		end
		local function report()
			local cell, agent = space:sample(), people:sample()
			print(
				#people,
				#queue,
				people:age(),
				queue:news(),
				#people.messages,
				queue:get(7).id,
				#view,
				#lobby
			)
			print(
				agent,
				agent.cell.x,
				agent:getCell().y,
				agent:sample().id,
				agent:getCell("work"):getAgent("work").id
			)
			print(
				cell:countNeighborAgents(people),
				#cell:getAgents(),
				space:get(0, 0):countAgents(people, "work")
			)
			print(
				gone[1],
				gone[#gone],
				guests:get(1):sample().id,
				#guests:get(2):getSocialNetwork("near"),
				#loner.cells
			)
			for key in pairs { [agent] = 1, [people:get(11)] = 1, [loner] = 1, [gone[1]] = 1 } do
				print(key.id)
			end
		end
		model.timer = Timer { Event { action = step }, Event { action = report } }
	end,
}
