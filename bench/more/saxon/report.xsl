<xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" expand-text="yes"
                xmlns:xs="http://www.w3.org/2001/XMLSchema" exclude-result-prefixes="xs">
  <xsl:output method="html" indent="yes"/>
  <xsl:template match="sightings">
    <html><body>
      <xsl:for-each-group select="bird" group-by="@site">
        <xsl:sort select="current-grouping-key()" lang="en"/>
        <h2>{upper-case(@site)}: {format-number(sum(current-group()/@count), '#,##0')}</h2>
        <ol><xsl:apply-templates select="current-group()"/></ol>
      </xsl:for-each-group>
      <xsl:try select="xs:integer(bird[1]/@name)"><xsl:catch><p>Names are not numbers.</p></xsl:catch></xsl:try>
    </body></html>
  </xsl:template>
  <xsl:template match="bird">
    <li>{replace(@name, '(\w+) (\w+)', '$2, $1')} on {format-date(@date, '[FNn] [D1o] [MNn]')}</li>
  </xsl:template>
</xsl:stylesheet>
