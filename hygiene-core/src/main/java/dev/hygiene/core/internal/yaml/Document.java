package dev.hygiene.core.internal.yaml;

import dev.hygiene.core.internal.tree.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One JSON or YAML document of a text.
 *
 * @param tree its values, as maps, lists and scalars
 * @param respelled the numbers and booleans whose {@code toString} may not be what the user wrote,
 *     such as {@code 1.10} and {@code yes}
 * @param start the offset in the text at which its top value starts
 * @param end the offset at which that ends
 * @param yaml its nodes; null if it is JSON
 */
public record Document<N>(
    @Nullable Object tree, Set<Path> respelled, int start, int end, @Nullable YamlNodes<N> yaml) {}
