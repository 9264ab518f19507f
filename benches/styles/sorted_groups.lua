-- A market: each step ranks the buyers and the sellers, and pairs them off.
Random { seed = 7 }
local traders = Society {
	quantity = 4000,
	instance = Agent { buys = Random { p = 0.5 }, price = Random { min = 0, max = 100 }, deals = 0 },
}
for _ = 1, 60 do
	local buyers = Group {
		target = traders,
		select = function(trader) return trader.buys end,
		greater = function(a, b) return a.price > b.price end,
	}
	local sellers = Group {
		target = traders,
		select = function(trader) return not trader.buys end,
		greater = greaterByAttribute("price"),
	}
	for at = 1, math.min(#buyers, #sellers) do
		local buyer, seller = buyers:get(at), sellers:get(at)
		local change = buyer.price >= seller.price and -Random():number(5) or Random():number(5)
		if change < 0 then buyer.deals = buyer.deals + 1 end
		buyer.price, seller.price = buyer.price + change, seller.price - change
	end
end
print(traders:deals())
