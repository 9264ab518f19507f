-- Which pictures a run makes.

return {
	---Whether new pictures are among the results. A model sets it as `sessionInfo().graphics`.
	graphics = true,
	---Whether a Map that is not told otherwise records a film. The runs of an experiment do not.
	films = true,
}
