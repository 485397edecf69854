#!/usr/bin/env node
/**
 * The `classlab` command.
 *
 * @module
 */
import process from "node:process";
import { main } from "./lib/cli/main.ts";

await main(process.argv.slice(2));
