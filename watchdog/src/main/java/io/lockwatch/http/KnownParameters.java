package io.lockwatch.http;

import jakarta.inject.Singleton;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.lang.reflect.Field;
import java.lang.reflect.Parameter;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/** Refuses a query parameter that its route does not take. A filter that was silently ignored would give a wrong answer. */
@Singleton
public final class KnownParameters {
    KnownParameters() {}

    @ServerRequestFilter
    public Optional<Response> check(UriInfo address, ResourceInfo route) {
        if (!address.getPath().startsWith("/api/")) {
            return Optional.empty();
        }
        Set<String> known = Stream.of(route.getResourceMethod().getParameters())
                .flatMap(KnownParameters::namesOf)
                .collect(Collectors.toCollection(TreeSet::new));
        return address.getQueryParameters().entrySet().stream()
                .filter(given ->
                        !known.contains(given.getKey()) || given.getValue().size() > 1)
                .findFirst()
                .map(given -> "The parameter " + given.getKey()
                        + (known.contains(given.getKey())
                                ? " is given twice."
                                : " is not known. This route takes "
                                        + (known.isEmpty() ? "none" : String.join(", ", known)) + "."))
                .map(detail ->
                        Problem.response(Response.Status.BAD_REQUEST, detail).build());
    }

    private static Stream<String> namesOf(Parameter parameter) {
        if (parameter.isAnnotationPresent(BeanParam.class)) {
            return Stream.of(parameter.getType().getDeclaredFields())
                    .filter(field -> field.isAnnotationPresent(RestQuery.class))
                    .map(Field::getName);
        }
        return parameter.isAnnotationPresent(RestQuery.class) ? Stream.of(parameter.getName()) : Stream.empty();
    }
}
