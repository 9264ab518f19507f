-- A Model that does next to nothing, to time what a sweep adds to each run.
Empty = Model { finalTime = 1, init = function() end, execute = function(model) model.x = 1 end }
