"""Fault-tolerant oracles that prepare the state of one text among many.

A task becomes a `problem`. Its texts are put on one of the `schedules`, and the `constructions` turn that into
candidates for V and W. These are `routines`, made of `primitives`. `oracle` chooses a candidate, which `verification`
simulates, `output` writes and `search` uses. `blocks` offers the primitives to users as pytket circuits.
"""
