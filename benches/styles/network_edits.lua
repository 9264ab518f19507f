-- Voters drop a friend who disagrees, and befriend a stranger.
Random { seed = 8 }
local voters
local voter = Agent {
	opinion = Random { 1, 2, 3, 4, 5, 6, 7, 8 },
	execute = function(self)
		local friends, foe = self:getSocialNetwork(), nil
		forEachConnection(self, function(friend)
			if friend.opinion ~= self.opinion then foe = friend end
		end)
		local stranger = voters:sample()
		if foe and stranger ~= self and not friends:isConnection(stranger) then
			friends:remove(foe)
			friends:add(stranger)
		end
	end,
}
voters = Society { instance = voter, quantity = 2000 }
voters:createSocialNetwork { quantity = 8 }
for _ = 1, 60 do
	voters:execute()
end
print(voters:opinion())
