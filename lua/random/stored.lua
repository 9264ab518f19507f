-- The stored forms of distributions and of the run's generator. `docs/snapshots/time.md` lists their fields.

local forms = require("base.forms")
local random = require("random.random")
local stream = require("random.stream")

forms.constant("Random()", Random())

forms.define({
	tag = "Random",
	version = 1,
	metatable = random.metatable,
	own = "gives_ stream_ count_ choices_ sums_",
	fields = {
		gives = "string?",
		generator = "generator?",
		count = "integer?",
		choices = "any[]?",
		sums = "numbers?",
	},
	save = function(self)
		return {
			gives = rawget(self, "gives_"),
			generator = not rawequal(self.stream_, stream.main) and self.stream_ or nil,
			count = self.count_,
			choices = self.choices_,
			sums = self.sums_,
		}
	end,
	load = function(self, fields, loading)
		loading.check(self.distrib ~= "categorical" or fields.sums, "a Random has no probabilities")
		self.gives_, self.count_, self.choices_, self.sums_ =
			fields.gives, fields.count, fields.choices, fields.sums
		self.stream_ = fields.generator or self.distrib ~= "none" and stream.main or nil
	end,
})

forms.part({
	tag = "RandomState",
	version = 1,
	fields = { generator = "generator", seed = "integer", firstSeed = "integer?", governs = "boolean?" },
	save = stream.save,
	restore = stream.restore,
})
