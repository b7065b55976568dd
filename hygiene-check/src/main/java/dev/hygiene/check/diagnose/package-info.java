/**
 * The command that watches a live cluster, and says who keeps writing and why pods restart.
 *
 * <pre>
 * ReadOnlyClient ─▶ ResourceWatch ─▶ Observations ─▶ Findings ─▶ Report
 *                   (one per kind)   (an ObjectHistory for each object that changes)
 * </pre>
 *
 * <p>{@code Diagnosis} runs these steps. Values are masked as they enter a history, so no later
 * step can show a secret.
 */
@NullMarked
package dev.hygiene.check.diagnose;

import org.jspecify.annotations.NullMarked;
