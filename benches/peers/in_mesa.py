"""The workloads in Mesa, and the events in SimPy too. Each has the rules and the outcome of its Lua file."""

import math
import os
import random
import sys
import time

import mesa
import numpy as np
import simpy
from mesa.discrete_space import CellAgent, OrthogonalMooreGrid
from mesa.experimental.continuous_space import ContinuousSpace, ContinuousSpaceAgent

LARGE = os.environ["SIZE"] == "large"
PENDING = 100_000 if LARGE else 1000


class Resident(CellAgent):
    def __init__(self, model, cell, group):
        super().__init__(model)
        self.cell, self.group, self.happy = cell, group, False

    def step(self):
        model = self.model
        others = self.cell.get_neighborhood(model.radius).agents
        if sum(other.group == self.group for other in others) >= model.needed:
            self.happy = True
        else:
            self.cell = model.town.select_random_empty_cell()
            model.moves += 1


def schelling(model):
    side, count, model.radius, model.needed = (100, 8000, 2, 8) if LARGE else (40, 1000, 1, 3)
    model.town = OrthogonalMooreGrid((side, side), capacity=1, random=model.random)
    model.moves = 0
    for at, cell in enumerate(model.random.sample(model.town.all_cells.cells, count)):
        Resident(model, cell, at % 2)
    for _ in range(20):
        model.agents.shuffle_do("step")
    return model.moves


class Animal(CellAgent):
    def __init__(self, model, cell, energy):
        super().__init__(model)
        self.cell, self.energy = cell, energy

    def step(self):
        self.cell = self.cell.neighborhood.select_random_cell()
        self.energy -= 1
        self.eat()
        if self.energy < self.least:
            self.remove()
        elif self.random.random() < self.fertility:
            self.energy /= 2
            type(self)(self.model, self.cell, self.energy)


class Sheep(Animal):
    gain, least, fertility = 5, 1, 0.4 if LARGE else 0.2

    def eat(self):
        if self.model.countdown[self.cell.coordinate] == 0:
            self.energy += self.gain
            self.model.countdown[self.cell.coordinate] = self.model.regrowth


class Wolf(Animal):
    gain, least, fertility = 13, 0, 0.2 if LARGE else 0.1

    def eat(self):
        for other in self.cell.agents:
            if isinstance(other, Sheep):
                other.remove()
                self.energy += self.gain
                return


def wolf_sheep(model):
    side, sheep, wolves, model.regrowth = (100, 1000, 500, 10) if LARGE else (25, 60, 40, 20)
    field = OrthogonalMooreGrid((side, side), random=model.random)
    waits = model.rng.integers(1, model.regrowth + 1, (side, side))
    model.countdown = waits * model.rng.integers(0, 2, (side, side))
    for kind in [Sheep] * sheep + [Wolf] * wolves:
        kind(model, field.all_cells.select_random_cell(), model.random.randint(1, 2 * kind.gain))
    total = 0
    for _ in range(100):
        model.agents_by_type[Sheep].shuffle_do("step")
        model.agents_by_type[Wolf].shuffle_do("step")
        model.countdown = np.maximum(model.countdown - 1, 0)
        total += len(model.agents)
    return total / 100


class Bird(ContinuousSpaceAgent):
    speed, separation, cohere, separate, match, vision = 1, 1, 0.03, 0.015, 0.05, 15 if LARGE else 5

    def step(self):
        others, distances = self.get_neighbors_in_radius(self.vision)
        if others:
            self.model.seen += len(others)
            offsets = self.space.calculate_difference_vector(self.position, agents=others)
            pulls = np.where(distances < self.separation, self.cohere - self.separate, self.cohere)
            turn = pulls @ offsets + self.match * np.array([other.velocity for other in others]).sum(axis=0)
            velocity = self.velocity + turn / len(others)
            self.velocity = velocity / math.hypot(*velocity)
        self.position = self.position + self.velocity * self.speed


def flocking(model):
    side, birds = (150, 400) if LARGE else (100, 200)
    sky = ContinuousSpace([[0, side], [0, side]], torus=True, random=model.random, n_agents=birds)
    model.seen = 0
    for _ in range(birds):
        bird, angle = Bird(sky, model), math.tau * model.random.random()
        bird.position = side * model.rng.random(2)
        bird.velocity = np.array([math.cos(angle), math.sin(angle)])
    for _ in range(100):
        model.agents.shuffle_do("step")
    return model.seen / 100 / birds


def events(model):
    fired = 0

    def hold():
        nonlocal fired
        fired += 1
        model.schedule_event(hold, after=2 * model.random.random())

    for _ in range(PENDING):
        model.schedule_event(hold, after=2 * model.random.random())
    model.run_until(2e6 / PENDING)
    return fired


def simpy_events(seed):
    environment, draw, fired = simpy.Environment(), random.Random(seed).random, 0

    def hold():
        nonlocal fired
        while True:
            yield environment.timeout(2 * draw())
            fired += 1

    for _ in range(PENDING):
        environment.process(hold())
    environment.run(2e6 / PENDING)
    return fired


for seed in range(1, int(os.environ["RUNS"]) + 1):
    workload, started = globals()[sys.argv[1]], time.perf_counter()
    outcome = workload(seed if workload is simpy_events else mesa.Model(rng=seed))
    print(time.perf_counter() - started, outcome)
