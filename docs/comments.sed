# SPDX-License-Identifier: MIT
# Turns the plain comments of fpgaecc.h into Doxygen's. The whole file is one pattern space.

# Notes to tools, the include guard and the attribute macros are not part of the interface.
s@/\* (SPDX|BEGIN|END|Generated)[^\n]*\n@@g
s@#define FPGAECC_(H|API|NODISCARD)\b[^\n]*\n@@g

# Headings inside an enumeration would be taken for its members' comments.
s@\t/\* [^\n]*\n(\tFPGAECC_)@\1@g

# Indented lines keep their layout.
s@\n \*   @\n *       @g

# The first comment describes the file.
s@/\*\n@/** \\file\n@

# A banner starts a section, which runs to the next banner or to the end.
s@/\* ---- ([^\n]*) ---- \*/@/** \\} */\n/** \\name \1\n \\{ */@g
s@/\*\* \\\} \*/@@
s@$@/** \\} */\n@

# A comment after code describes that code, and any other describes what follows it.
s@([^[:space:]][ \t]+)/\* @\1/**< @g
s@/\*([ \n])@/**\1@g
