// The grammar of an expression, which is jsep's with three changes: a name may stand in backticks; "and", "or" and "="
// are operators; and each node knows its place in the text. They are made in a subclass, since jsep's own settings are
// shared with any other program that uses it.
import { host } from "../core/host.ts";

/** One of jsep's nodes, with the members that expressions use. */
export interface SyntaxNode {
  readonly type: string;
  readonly name?: string;
  readonly value?: unknown;
  readonly operator?: string;
  readonly argument?: SyntaxNode;
  readonly left?: SyntaxNode;
  readonly right?: SyntaxNode;
  readonly callee?: SyntaxNode;
  readonly arguments?: readonly SyntaxNode[];
  /** The parts that stand side by side with no operator between them. */
  readonly body?: readonly SyntaxNode[];
  /** Where it starts. A binary operation has none of its own. */
  at?: number;
}

/** What jsep throws. */
export interface SyntaxFault {
  readonly description: string;
  readonly index: number;
}

interface Jsep {
  index: number;
  readonly expr: string;
  readonly char: string;
  parse(): SyntaxNode;
  gobbleSpaces(): void;
  gobbleToken(): SyntaxNode | false;
  gobbleStringLiteral(): SyntaxNode;
  gobbleBinaryOp(): string | false;
}

const OTHER_SPELLINGS = /^(and\b|or\b|=(?!=))/i;
const AS_JSEP_SPELLS: Readonly<Record<string, string>> = { and: "&&", or: "||", "=": "==" };

/** Throws a SyntaxFault. */
export function syntaxTree(text: string): SyntaxNode {
  const library = host.requirePackage("jsep") as { Jsep: new (text: string) => Jsep };
  class Parser extends library.Jsep {
    override gobbleToken(): SyntaxNode | false {
      this.gobbleSpaces();
      const at = this.index;
      const node = this.char === "`"
        ? { type: "Identifier", name: this.gobbleStringLiteral().value }
        : super.gobbleToken();
      return node && { ...node, at } as SyntaxNode;
    }

    override gobbleBinaryOp(): string | false {
      this.gobbleSpaces();
      const [spelling] = OTHER_SPELLINGS.exec(this.expr.slice(this.index)) ?? [];
      if (!spelling) return super.gobbleBinaryOp();
      this.index += spelling.length;
      return AS_JSEP_SPELLS[spelling.toLowerCase()];
    }
  }
  return new Parser(text).parse();
}
