// SPDX-License-Identifier: MIT

// What the parts of the modular inverter share.
package fpgaecc_inverter_pkg;

  localparam int PieceBits = 16;
  localparam int IndexBits = 6;

  typedef logic [PieceBits-1:0] piece_t;
  typedef logic [IndexBits-1:0] piece_index_t;

  // One piece of each of the four signed numbers that divsteps change. Modulo M, f = d x and
  // g = e x.
  typedef struct packed {piece_t f, g, d, e;} column_t;

  // What the control tells the data path to do in this cycle.
  typedef struct packed {
    logic busy;            // nothing changes without it
    logic accept;          // piece_i is a piece of M or x
    logic write_modulus;
    logic write_column;
    logic loading;         // the column to write starts the numbers; it is not from the ring
    logic feed;            // the column that is read enters the ring, which otherwise gets zeros
    logic first_pass;
    logic step;            // one of the ring's stages has the lowest pieces at its input
    logic give;            // the next piece of the result goes to piece_o
    logic wipe;
    piece_index_t read_index;
    piece_index_t write_index;
  } orders_t;

endpackage
