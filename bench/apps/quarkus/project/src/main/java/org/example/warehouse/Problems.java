package org.example.warehouse;

import jakarta.validation.ConstraintViolationException;
import jakarta.ws.rs.ClientErrorException;
import jakarta.ws.rs.core.*;
import java.util.List;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

public class Problems {
    public record Problem(int status, List<String> errors) {}

    @ServerExceptionMapper
    public Response refused(ClientErrorException e) { return problem(e.getResponse().getStatus(), List.of(e.getMessage())); }

    @ServerExceptionMapper
    public Response invalid(ConstraintViolationException e) {
        return problem(400, e.getConstraintViolations().stream().map(v -> v.getPropertyPath() + " " + v.getMessage()).sorted().toList());
    }

    private static Response problem(int status, List<String> errors) {
        return Response.status(status).type(MediaType.APPLICATION_JSON).entity(new Problem(status, errors)).build();
    }
}
