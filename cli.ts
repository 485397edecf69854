#!/usr/bin/env node
/**
 * The `classlab` command.
 *
 * @module
 */
import { main } from "./lib/node/cli/main.ts";

await main();
