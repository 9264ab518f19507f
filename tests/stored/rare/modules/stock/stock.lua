defineModule { name = "stock", version = "1.0.0", childModules = { "pond" } }
