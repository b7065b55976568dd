/**
 * Random edits on a real server, each compared with a newly created object. docs/internals/edits.md
 * describes them.
 */
@NullMarked
package dev.hygiene.random.edits;

import org.jspecify.annotations.NullMarked;
