package org.example.library.loans;

import jakarta.validation.constraints.*;
import java.math.BigDecimal;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.validation.annotation.Validated;

@Validated
@ConfigurationProperties("library")
public record Rules(@Positive int mostLoans, @NotNull BigDecimal dailyFine) {}
