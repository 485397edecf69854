// One process for all, so that each engine's tables are made once.
import "./opening.ts";
import "./training.ts";
import "./reading.ts";
import "./scoring.ts";
import "./deriving.ts";
