import java.util.function.LongToDoubleFunction;
import sim.engine.SimState;
import sim.engine.Steppable;
import sim.field.continuous.Continuous2D;
import sim.field.grid.DenseGrid2D;
import sim.field.grid.IntGrid2D;
import sim.field.grid.ObjectGrid2D;
import sim.util.Bag;
import sim.util.Double2D;

/** The workloads in MASON. Each has the rules and the outcome of the Lua file of its name. */
public final class Peers {
    static final class Schelling extends SimState {
        final class Resident implements Steppable {
            int id, group, x, y;
            boolean happy;

            void settle() {
                moves++;
                int newX, newY;
                do {
                    newX = random.nextInt(side);
                    newY = random.nextInt(side);
                } while (town.field[newX][newY] != null);
                if (town.field[x][y] == this) town.field[x][y] = null;
                x = newX;
                y = newY;
                town.field[x][y] = this;
            }

            public void step(SimState state) {
                int alike = -1;
                for (int i = Math.max(x - radius, 0); i <= Math.min(x + radius, side - 1); i++) {
                    Object[] column = town.field[i];
                    for (int j = Math.max(y - radius, 0); j <= Math.min(y + radius, side - 1); j++) {
                        if (column[j] != null && ((Resident) column[j]).group == group) alike++;
                    }
                }
                if (alike >= needed) happy = true;
                else settle();
            }
        }

        final int side, radius, needed;
        final ObjectGrid2D town;
        final int residents;
        int moves;

        Schelling(long seed, boolean large) {
            super(seed);
            side = large ? 100 : 40;
            radius = large ? 2 : 1;
            needed = large ? 8 : 3;
            town = new ObjectGrid2D(side, side);
            residents = large ? 8000 : 1000;
        }

        double run() {
            start();
            for (int id = 0; id < residents; id++) {
                Resident resident = new Resident();
                resident.id = id;
                resident.group = id % 2;
                resident.settle();
                schedule.scheduleRepeating(resident);
            }
            for (int step = 0; step < 20; step++) schedule.step(this);
            return moves - residents;
        }
    }

    static final class WolfSheep extends SimState {
        abstract class Animal implements Steppable {
            int id, x, y;
            double energy, fertility, gain;
            boolean dead;

            abstract Animal young();

            abstract int turn();

            void enter(int x, int y, double energy) {
                this.id = births++;
                this.x = x;
                this.y = y;
                this.energy = energy;
                alive++;
                animals.addObjectToLocation(this, x, y);
                schedule.scheduleOnce(this, turn());
            }

            void walk() {
                int newX, newY;
                do {
                    int way = random.nextInt(8);
                    way += way / 4;
                    newX = x + way % 3 - 1;
                    newY = y + way / 3 - 1;
                } while (newX < 0 || newY < 0 || newX >= side || newY >= side);
                animals.field[x][y].remove(this);
                animals.addObjectToLocation(this, x = newX, y = newY);
                energy--;
            }

            void die() {
                dead = true;
                alive--;
                animals.field[x][y].remove(this);
            }

            void dieOrBreed(double least) {
                if (energy < least) {
                    die();
                    return;
                }
                if (random.nextDouble() < fertility) young().enter(x, y, energy /= 2);
                schedule.scheduleOnce(this, turn());
            }
        }

        final class Sheep extends Animal {
            Sheep() {
                gain = 5;
                fertility = large ? 0.4 : 0.2;
            }

            Animal young() { return new Sheep(); }

            int turn() { return 0; }

            public void step(SimState state) {
                if (dead) return;
                walk();
                if (countdown.field[x][y] == 0) {
                    energy += gain;
                    countdown.field[x][y] = regrowth;
                }
                dieOrBreed(1);
            }
        }

        final class Wolf extends Animal {
            Wolf() {
                gain = 13;
                fertility = large ? 0.2 : 0.1;
            }

            Animal young() { return new Wolf(); }

            int turn() { return 1; }

            public void step(SimState state) {
                walk();
                Bag here = animals.field[x][y];
                for (int at = 0; at < here.numObjs; at++) {
                    if (here.objs[at] instanceof Sheep) {
                        ((Sheep) here.objs[at]).die();
                        energy += gain;
                        break;
                    }
                }
                dieOrBreed(0);
            }
        }

        final boolean large;
        final int side, regrowth;
        final DenseGrid2D animals;
        final IntGrid2D countdown;
        int births, alive;

        WolfSheep(long seed, boolean large) {
            super(seed);
            this.large = large;
            side = large ? 100 : 25;
            regrowth = large ? 10 : 20;
            animals = new DenseGrid2D(side, side);
            countdown = new IntGrid2D(side, side);
        }

        double run() {
            start();
            for (int[] column : countdown.field) {
                for (int y = 0; y < side; y++) column[y] = random.nextBoolean() ? 0 : 1 + random.nextInt(regrowth);
            }
            int sheep = large ? 1000 : 60, wolves = large ? 500 : 40;
            for (int at = 0; at < sheep + wolves; at++) {
                Animal animal = at < sheep ? new Sheep() : new Wolf();
                animal.enter(random.nextInt(side), random.nextInt(side), 1 + random.nextInt(2 * (int) animal.gain));
            }
            schedule.scheduleRepeating(0, 2, state -> {
                for (int[] column : countdown.field) {
                    for (int y = 0; y < side; y++) column[y] = Math.max(column[y] - 1, 0);
                }
            });
            double total = 0;
            for (int step = 0; step < 100; step++) {
                schedule.step(this);
                total += alive;
            }
            return total / 100;
        }
    }

    static final class Flocking extends SimState {
        final class Bird implements Steppable {
            int id;
            Double2D place;
            double vx, vy, speed = 1, separation = 1, cohere = 0.03, separate = 0.015, match = 0.05;

            public void step(SimState state) {
                sky.getNeighborsWithinDistance(place, vision, true, false, near);
                double x = 0, y = 0;
                int count = 0;
                for (int at = 0; at < near.numObjs; at++) {
                    Bird other = (Bird) near.objs[at];
                    double dx = sky.tdx(other.place.x, place.x), dy = sky.tdy(other.place.y, place.y);
                    double squared = dx * dx + dy * dy;
                    if (other == this || squared > vision * vision) continue;
                    double pull = squared < separation * separation ? cohere - separate : cohere;
                    x += pull * dx + match * other.vx;
                    y += pull * dy + match * other.vy;
                    count++;
                }
                seen += count;
                x = vx + x / Math.max(count, 1);
                y = vy + y / Math.max(count, 1);
                double length = Math.sqrt(x * x + y * y);
                vx = x / length;
                vy = y / length;
                place = new Double2D(sky.stx(place.x + vx * speed), sky.sty(place.y + vy * speed));
                sky.setObjectLocation(this, place);
            }
        }

        final double vision;
        final int birds;
        final Continuous2D sky;
        final Bag near = new Bag();
        long seen;

        Flocking(long seed, boolean large) {
            super(seed);
            vision = large ? 15 : 5;
            birds = large ? 400 : 200;
            sky = new Continuous2D(vision, large ? 150 : 100, large ? 150 : 100);
        }

        double run() {
            start();
            for (int id = 0; id < birds; id++) {
                Bird bird = new Bird();
                double angle = 2 * Math.PI * random.nextDouble();
                bird.id = id;
                bird.vx = Math.cos(angle);
                bird.vy = Math.sin(angle);
                bird.place = new Double2D(sky.width * random.nextDouble(), sky.height * random.nextDouble());
                sky.setObjectLocation(bird, bird.place);
                schedule.scheduleRepeating(bird);
            }
            for (int step = 0; step < 100; step++) schedule.step(this);
            return seen / 100.0 / birds;
        }
    }

    static final class Events extends SimState {
        final class Hold implements Steppable {
            public void step(SimState state) {
                fired++;
                schedule.scheduleOnceIn(2 * random.nextDouble(), this);
            }
        }

        long fired;

        Events(long seed) { super(seed); }

        double run(int pending) {
            start();
            for (int at = 0; at < pending; at++) schedule.scheduleOnce(2 * random.nextDouble(), new Hold());
            while (schedule.getTime() <= 2e6 / pending) schedule.step(this);
            return fired;
        }
    }

    public static void main(String[] arguments) {
        boolean large = System.getenv("SIZE").equals("large");
        LongToDoubleFunction workload = switch (arguments[0]) {
            case "schelling" -> seed -> new Schelling(seed, large).run();
            case "wolf_sheep" -> seed -> new WolfSheep(seed, large).run();
            case "flocking" -> seed -> new Flocking(seed, large).run();
            default -> seed -> new Events(seed).run(large ? 100000 : 1000);
        };
        // Three seconds warm the JVM up.
        for (long seed = -1, started = System.nanoTime(); System.nanoTime() - started < 3e9; seed--) {
            workload.applyAsDouble(seed);
        }
        for (int seed = 1; seed <= Integer.parseInt(System.getenv("RUNS")); seed++) {
            long started = System.nanoTime();
            double outcome = workload.applyAsDouble(seed);
            System.out.println((System.nanoTime() - started) / 1e9 + " " + outcome);
        }
    }
}
