-- Lets a snapshot hold the objects of the floors above it.

return { defineHigherForms = function() require("verify.stored") end }
