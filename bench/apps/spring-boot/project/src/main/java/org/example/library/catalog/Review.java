package org.example.library.catalog;

import jakarta.persistence.*;
import jakarta.validation.constraints.*;
import org.example.library.Stored;

@Entity
public class Review extends Stored {
    @ManyToOne(fetch = FetchType.LAZY, optional = false) private Book book;
    @Min(1) @Max(5) private int stars;
    @Size(max = 500) private String remark;

    public int getStars() { return stars; }
    public String getRemark() { return remark; }
}
