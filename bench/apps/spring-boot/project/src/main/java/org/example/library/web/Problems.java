package org.example.library.web;

import org.example.library.NotFound;
import org.example.library.loans.Desk;
import org.springframework.http.*;
import org.springframework.web.bind.MethodArgumentNotValidException;
import org.springframework.web.bind.annotation.*;

@RestControllerAdvice
class Problems {
    @ExceptionHandler
    ProblemDetail absent(NotFound e) { return ProblemDetail.forStatusAndDetail(HttpStatus.NOT_FOUND, e.getMessage()); }

    @ExceptionHandler
    ProblemDetail refused(Desk.Refusal e) { return ProblemDetail.forStatusAndDetail(HttpStatus.CONFLICT, e.getMessage()); }

    @ExceptionHandler
    ProblemDetail invalid(MethodArgumentNotValidException e) {
        ProblemDetail problem = ProblemDetail.forStatus(HttpStatus.BAD_REQUEST);
        problem.setProperty("errors", e.getFieldErrors().stream().map(f -> f.getField() + " " + f.getDefaultMessage()).sorted().toList());
        return problem;
    }
}
