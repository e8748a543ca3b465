<xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" expand-text="yes">
  <xsl:output method="text"/>
  <xsl:template match="/">{sum(//@count)} birds of {count(distinct-values(//@name))} kinds&#10;</xsl:template>
</xsl:stylesheet>
