-- Times a workload as `run.py` asks: each line has the seconds of one run, and its outcome.
return function(sizes, run)
	for seed = 1, tonumber(os.getenv("RUNS")) do
		Random { seed = seed }
		local started = os.clock()
		local outcome = run(sizes[os.getenv("SIZE")])
		print(os.clock() - started, outcome)
	end
end
